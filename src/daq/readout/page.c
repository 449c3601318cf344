#include "page.h"

#include <math.h>

enum { WIDTH = 480, HEIGHT = 310, LEFT = 55, RIGHT = 455, TOP = 35, BOTTOM = 265, MOST_TICKS = 6 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Readout buffer sweep</title>\n<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h2 { font-size: 1.1rem; margin-top: 2rem } pre { overflow-x: auto }\n"
    "svg { width: 30rem; max-width: 100%; font-size: 13px; fill: currentColor } line { stroke: #8884 }\n"
    "polyline { fill: none; stroke: currentColor; stroke-width: 2 }\n"
    ".bundled { color: #2b7bd6 } .unbundled { color: #d9730d; stroke-dasharray: 6 4 }\n"
    "</style>\n<h1>Readout buffer sweep</h1>\n"
    "<p>Figures 2 to 4 of <cite>Improved performance for the ATLAS ReadOut System with the switch-based architecture</cite>\n"
    "(N. Schroer and others), measured on <code>scits-readout</code> with its buffers full.\n"
    "<b class=\"bundled\">Bundled</b> (solid) asks for the three links at once, like the paper's modified firmware.\n"
    "<b class=\"unbundled\">Unbundled</b> (dashed) asks for each alone, in standard frames, like the original.\n"
    "The paper's goal is a level-1 rate of 100 kHz with 23% of 1 kB fragments requested.\n"
    "Figure 4 levels off where every event can be requested.</p>\n";

/* From zero to a round number. */
typedef struct {
    double step;
    int ticks;
} Axis;

static Axis axis_to(double largest)
{
    const double end = fmax(largest, 1e-3), power = pow(10, floor(log10(end / MOST_TICKS))), least = end / MOST_TICKS / power;
    const double step = power * (least > 5 ? 10 : least > 2 ? 5 : 2);
    return (Axis){step, (int)ceil(end / step)};
}

static double position(Axis axis, double value, int start, int end)
{
    return start + (end - start) * value / (axis.step * axis.ticks);
}

static void write_axes(Axis across, Axis up, const char *label, FILE *file)
{
    for (int tick = 0; tick <= across.ticks; tick++)
        fprintf(file, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>\n",
                position(across, tick * across.step, LEFT, RIGHT), BOTTOM + 18, tick * across.step);
    for (int tick = 0; tick <= up.ticks; tick++) {
        const double y = position(up, tick * up.step, BOTTOM, TOP);
        fprintf(file, "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>", LEFT, RIGHT, y, y);
        fprintf(file, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n", LEFT - 8, y + 4, tick * up.step);
    }
    fprintf(file, "<text x=\"%d\" y=\"%d\">%s</text>\n", LEFT, TOP - 15, label);
    fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">Fragment size, bytes</text>\n", RIGHT, HEIGHT - 6);
}

static void write_curve(Axis across, Axis up, const Steps *sizes, const double *values, FILE *file)
{
    fputs("<polyline points=\"", file);
    for (size_t i = 0; i < sizes->count; i++)
        fprintf(file, "%.1f,%.1f ", position(across, sizes->values[i], LEFT, RIGHT), position(up, values[i], BOTTOM, TOP));
    fputs("\"/>\n", file);
    for (size_t i = 0; i < sizes->count; i++)
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>\n", position(across, sizes->values[i], LEFT, RIGHT),
                position(up, values[i], BOTTOM, TOP));
}

static void write_chart(const Steps *sizes, const Quantity *quantity, FILE *file)
{
    double largest = 0;
    for (int mode = 0; mode < MODES; mode++)
        for (size_t i = 0; i < sizes->count; i++)
            largest = fmax(largest, quantity->values[mode][i]);
    const Axis across = axis_to(sizes->values[sizes->count - 1]), up = axis_to(largest);
    fprintf(file, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n", WIDTH, HEIGHT, quantity->label);
    write_axes(across, up, quantity->label, file);
    for (int mode = 0; mode < MODES; mode++) {
        fprintf(file, "<g class=\"%s\">", MODE_NAMES[mode]);
        write_curve(across, up, sizes, quantity->values[mode], file);
        fputs("</g>\n", file);
    }
    fputs("</svg>\n", file);
}

void page_write(const Measurements *measurements, FILE *file)
{
    fputs(HEAD, file);
    for (int number = FIRST_FIGURE; number <= LAST_FIGURE; number++) {
        const Figure figure = figure_of(measurements, number);
        fprintf(file, "<h2>%s</h2>\n", figure.title);
        for (size_t quantity = 0; quantity < figure.quantity_count; quantity++)
            write_chart(figure.sizes, &figure.quantities[quantity], file);
        fputs("<pre>", file);
        figure_write_table(&figure, file);
        fputs("</pre>\n", file);
    }
    fputs("</html>\n", file);
}
