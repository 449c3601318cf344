#pragma once

#include "figures.h"

/* The figures as charts and tables, in one HTML page that needs no other file and no script. */
void page_write(const Measurements *measurements, FILE *file);
