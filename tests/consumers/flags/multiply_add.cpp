// Under the flags of thwack::deterministic, this compiles to a multiplication and a separate addition.

#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "fast-math is still on"
#endif

float multiply_add(float a, float b, float c) {
    return a * b + c;
}
