// Every platform, compiler and vector width must give these hashes.
//
// The other suites say whether the answers are right; this one says only that they are the same. A change that moves
// a query's last bit must pin new hashes here, and breaks replays, so it needs a new minor version.

#include "platform/scenarios.hpp"
#include "platform/shape_indexes.hpp"
#include "platform/simd.hpp"
#include "platform/weapons.hpp"

#include <cfenv>

int main() {
    using namespace platform;
    bool same = fields_are_as_pinned();
    same &= lanes<float>().is("lanes, float", 0xadeff09e2546156a);
    same &= lanes<double>().is("lanes, double", 0x0f1e7cc2ba6c20c0);
    same &= integers_and_shuffles().is("lanes, integer", 0x73704afe17e52311);
    std::feclearexcept(FE_ALL_EXCEPT); // The lanes were given NaN on purpose.
    same &= swings<float>().is("swings, float", 0xa051d052d0a9a6c1);
    same &= swings<double>().is("swings, double", 0x0953dd03c325b7ba);
    same &= blades_and_motions<float>().is("blades, float", 0xf17be0518da82d0c);
    same &= blades_and_motions<double>().is("blades, double", 0xc5fb74df9d9b65aa);
    same &= casts<float>().is("casts, float", 0xdd59b0a4a673e758);
    same &= casts<double>().is("casts, double", 0x1d0e97e09b5abac8);
    same &= solids<float>().is("solids, float", 0xfc77d11d7ca15a11);
    same &= solids<double>().is("solids, double", 0x0f9285a36065df0c);
    same &= searches<float>().is("searches, float", 0xe20643a0db42fb16);
    same &= searches<double>().is("searches, double", 0xb4342937aa927d26);
    same &= batches<float>().is("batches, float", 0xddc257a27b3dd5ab);
    same &= batches<double>().is("batches, double", 0x477c53d67e46287f);
    same &= spec_battle<float>().is("spec, float", 0x434237d97dbabe8e);
    same &= spec_battle<double>().is("spec, double", 0x6cfc66ba2ab4ff83);
    same &= moving_targets<float>().is("moving, float", 0x65747ed9bd883d3b);
    same &= moving_targets<double>().is("moving, double", 0xb1a620ab323e2541);
    same &= battle<float>().is("battle, float", 0x980595ba05051a72);
    same &= battle<double>().is("battle, double", 0x3b71d5dd2af5d9c2);
    same &= skirmish<float>().is("skirmish, float", 0x9f2f9ca6302ae06a);
    same &= skirmish<double>().is("skirmish, double", 0x7b2a30812db4e3ba);
#if defined(FE_INVALID) && !defined(__clang__) // By default, Clang may compute a division that the code skips.
    if (std::fetestexcept(FE_DIVBYZERO | FE_INVALID) != 0) {
        std::puts("a call raised FE_DIVBYZERO or FE_INVALID");
        return 1;
    }
#endif
    return same ? 0 : 1;
}
