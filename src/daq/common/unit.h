#pragma once

/* An engineering unit. The code is from UN/CEFACT recommendation 20, or NULL where that has none. */
typedef struct {
    const char *symbol, *code;
} Unit;
