#include "histogram_files.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define NPY_HEADER_SIZE 128
#define NPY_PREFIX "\x93NUMPY\x01\x00\x76\x00" /* version 1.0, and the 118 bytes of text that follow */
#define BLOCKS_PER_FLUSH 1024

typedef struct {
    char bytes[NPY_HEADER_SIZE];
} NpyHeader;

/* A block as the file holds it. */
typedef union {
    uint32_t narrow[BLOCK_BINS];
    uint64_t wide[BLOCK_BINS];
} NpyBlock;

bool histogram_write_csv(const Histogram *histogram, FILE *file)
{
    const size_t classes = (size_t)histogram->format.classes, bins = (size_t)histogram->format.bins;
    fputs(HISTOGRAM_HEADING, file);
    for (size_t first = 0, end = histogram_size(&histogram->format); first < end; first += BLOCK_BINS) {
        uint64_t counts[BLOCK_BINS];
        const size_t size = MIN(end - first, BLOCK_BINS);
        if (!histogram_read(histogram, first, size, counts))
            continue;
        for (size_t i = 0; i < size; i++) {
            if (counts[i] == 0)
                continue;
            size_t row = (first + i) / bins, bin = (first + i) % bins;
            if (fprintf(file, "%zu,%zu,%zu,%" PRIu64 "\n", row / classes, row % classes, bin, counts[i]) < 0)
                return false;
        }
    }
    return true;
}

static NpyHeader npy_header(const Format *format, size_t item_size)
{
    NpyHeader header;
    const size_t start = sizeof NPY_PREFIX - 1;
    memset(header.bytes, ' ', sizeof header.bytes);
    memcpy(header.bytes, NPY_PREFIX, start);
    int length = snprintf(header.bytes + start, sizeof header.bytes - start,
                          "{'descr': '<u%zu', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64 ", %" PRId64 ")}",
                          item_size, format->channels, format->classes, format->bins);
    header.bytes[start + (size_t)length] = ' ';
    header.bytes[sizeof header.bytes - 1] = '\n';
    return header;
}

static bool write_at(int file, const void *data, size_t size, size_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file, (const char *)data + done, size - done, (off_t)(offset + done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static void encode(const uint64_t *counts, size_t size, size_t item_size, NpyBlock *block)
{
    if (item_size == sizeof(uint32_t))
        for (size_t i = 0; i < size; i++)
            block->narrow[i] = htole32((uint32_t)counts[i]);
    else
        for (size_t i = 0; i < size; i++)
            block->wide[i] = htole64(counts[i]);
}

static bool write_items(const Histogram *histogram, int file, size_t item_size)
{
    const size_t end = histogram_size(&histogram->format);
    const NpyHeader header = npy_header(&histogram->format, item_size);
    if (ftruncate(file, 0) != 0 || !write_at(file, &header, sizeof header, 0))
        return false;
    for (size_t first = 0, written_blocks = 0; first < end; first += BLOCK_BINS) {
        uint64_t counts[BLOCK_BINS];
        NpyBlock block;
        const size_t size = MIN(end - first, BLOCK_BINS);
        if (!histogram_read(histogram, first, size, counts))
            continue;
        encode(counts, size, item_size, &block);
        if (!write_at(file, &block, size * item_size, sizeof header + first * item_size))
            return false;
        /* With gigabytes waiting for the disk, the kernel would hold up the raw data's writer too. */
        if (++written_blocks % BLOCKS_PER_FLUSH == 0 && fdatasync(file) != 0)
            return false;
    }
    return ftruncate(file, (off_t)(sizeof header + end * item_size)) == 0;
}

bool histogram_write_npy(const Histogram *histogram, FILE *file)
{
    if (histogram->carry_count == 0 && !write_items(histogram, fileno(file), sizeof(uint32_t)))
        return false;
    /* During a run, the first count may have outgrown 32 bits meanwhile. */
    return histogram->carry_count == 0 || write_items(histogram, fileno(file), sizeof(uint64_t));
}

/* 0 if the header is not one of ours for this shape. */
static size_t read_item_size(const Format *format, FILE *file)
{
    NpyHeader found;
    if (fread(&found, sizeof found, 1, file) != 1)
        return 0;
    for (size_t item_size = sizeof(uint32_t); item_size <= sizeof(uint64_t); item_size *= 2) {
        NpyHeader expected = npy_header(format, item_size);
        if (memcmp(&found, &expected, sizeof found) == 0)
            return item_size;
    }
    return 0;
}

static bool add_items(Histogram *histogram, FILE *file, size_t item_size)
{
    for (size_t first = 0, end = histogram_size(&histogram->format); first < end; first += BLOCK_BINS) {
        NpyBlock block;
        const size_t size = MIN(end - first, BLOCK_BINS);
        if (fread(&block, item_size, size, file) != size)
            return false;
        for (size_t i = 0; i < size; i++) {
            uint64_t count = item_size == sizeof(uint32_t) ? le32toh(block.narrow[i]) : le64toh(block.wide[i]);
            if (count > 0)
                histogram_add(histogram, first + i, count);
        }
    }
    return fgetc(file) == EOF;
}

bool histogram_add_npy(Histogram *histogram, const char *path, Problem *problem)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return refuse(problem, "cannot read %s: %s; keep a run's files together in one folder", path, strerror(errno));
    size_t item_size = read_item_size(&histogram->format, file);
    bool added = item_size > 0 && add_items(histogram, file, item_size);
    fclose(file);
    return added || refuse(problem, "%s is cut short or was changed; copy it again from the receiver", path);
}
