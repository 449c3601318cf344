// A Read of Double arrays, whole or in part, for which the columns of values.h have no room.
//
//   request: count, then each node and its index range, which may be empty
//   reply:   count, then each value's status, length and doubles
//
// A scalar has the length 1, and a value of another type the length 0.
#pragma once

#include "wire.h"

void take_arrays(Reader *reader, void *message);
void put_arrays(Writer *writer, const void *message);
