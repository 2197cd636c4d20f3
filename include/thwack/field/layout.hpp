// The rocks placed so far, and the search for the next one's place.
#pragma once

#include "thwack/field/clearance.hpp"
#include "thwack/field/exclusion_tree.hpp"
#include "thwack/field/rock_grid.hpp"
#include "thwack/field/slot.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// Half the gap, in steps. One wider than the lattice keeps out as much as any wider still.
template <Scalar T>
[[nodiscard]] std::int64_t half_gap_of(const BasicFieldSpec<T>& spec, const Shell& shell) noexcept {
    return smaller(steps_covering(soft_prop(spec.gap), shell.step_exponent + 1), std::int64_t{4} << lattice_bits);
}

/// An empty grid whose cells suit the first few slots.
template <Scalar T>
[[nodiscard]] RockGrid grid_for(const BasicFieldSpec<T>& spec, const Shell& shell) {
    const std::int64_t sampled = smaller(spec.count, 64);
    Random random{spec.seed};
    std::int64_t reaches = 0;
    for (std::int64_t i = 0; i < sampled; ++i) {
        reaches += body_of(draw_slot(spec, random), spec.spacing, shell.step_exponent).reach;
    }
    const auto outer = [](const ShellSpan& span) {
        return ((span.inner + span.thickness) >> ShellSpan::extra_bits) + 2;
    };
    return {upright({outer(shell.across), outer(shell.upward), outer(shell.across)}, shell.up),
            3 * (reaches / larger(sampled, 1) + half_gap_of(spec, shell)), spec.count / 2 + 1};
}

class Layout {
public:
    template <Scalar T>
    Layout(const BasicFieldSpec<T>& spec, const Shell& shell, std::vector<Sphere> exclusions)
        : shell_(shell), half_gap_(half_gap_of(spec, shell)), attempts_(static_cast<std::size_t>(spec.max_attempts)),
          spacing_(spec.spacing), exclusions_(std::move(exclusions), shell.step_exponent),
          grid_(grid_for(spec, shell)) {}

    struct Outcome {
        std::optional<Triple> place;
        int refused_by_rocks = 0;
        int refused_by_exclusions = 0;
    };

    /// Puts a slot's rock at the first of its tries that is clear.
    [[nodiscard]] Outcome place(const Slot& slot) {
        Outcome outcome;
        Body body = body_of(slot, spacing_, shell_.step_exponent);
        Random random = slot.random;

        // Tries are drawn in batches, so that their sums overlap in the CPU and their cells load together.
        constexpr std::size_t most = 8;
        std::array<Triple, most> points;
        std::array<std::size_t, most> cells;
        for (std::size_t done = 0; done < attempts_;) {
            const std::size_t batch = smaller(attempts_ - done, done == 0 ? 2 : most);
            for (std::size_t i = 0; i < batch; ++i) {
                points[i] = draw_point(shell_, random);
                cells[i] = grid_.cell_at(points[i]);
            }
            for (std::size_t i = 0; i < batch; ++i) grid_.load(cells[i]);
            for (std::size_t i = 0; i < batch; ++i, ++done) {
                body.center = points[i];
                if (is_crowded(body, cells[i])) {
                    ++outcome.refused_by_rocks;
                } else if (exclusions_.refuses(body)) {
                    ++outcome.refused_by_exclusions;
                } else {
                    grid_.insert(claim_of(body));
                    if (spacing_ == Spacing::hitbox) placed_.push_back({0, body});
                    outcome.place = body.center;
                    return outcome;
                }
            }
        }
        return outcome;
    }

private:
    struct Placed {
        std::uint32_t tested_at; ///< The latest try that met it. A try meets a rock once in each cell that they share.
        Body body;
    };

    [[nodiscard]] THWACK_INLINE Claim claim_of(const Body& body) const noexcept {
        const auto narrow = [](std::int64_t steps) { return static_cast<std::int32_t>(steps); };
        return {.center = {narrow(body.center[0]), narrow(body.center[1]), narrow(body.center[2])},
                .core = narrow(body.radius + half_gap_),
                .radius = narrow(body.reach + half_gap_),
                .rock = static_cast<std::uint32_t>(placed_.size())};
    }

    /// Whether a rock is less than the gap from another, by their radii or their boxes.
    [[nodiscard]] THWACK_INLINE bool is_crowded(const Body& body, std::size_t cell) {
        const Claim claim = claim_of(body);
        ++tries_;
        const auto boxes_meet = [&](std::uint32_t rock) {
            Placed& other = placed_[rock];
            return std::exchange(other.tested_at, tries_) != tries_ && !boxes_apart(body, other.body, 2 * half_gap_);
        };
        return grid_.any_core_overlap(claim, cell) || grid_.any_overlap(claim, cell, boxes_meet);
    }

    Shell shell_;
    std::int64_t half_gap_;
    std::size_t attempts_;
    Spacing spacing_;
    ExclusionTree exclusions_;
    RockGrid grid_;
    std::uint32_t tries_ = 0;
    std::vector<Placed> placed_; ///< Empty under radius spacing, where a claim is all core.
};

} // namespace thwack::detail::inline THWACK_ISA
