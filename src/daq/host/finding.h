/* What one check has found. */
#pragma once

typedef enum { VERDICT_OK, VERDICT_MEND, VERDICT_UNKNOWN, VERDICTS } Verdict;

typedef struct {
    Verdict verdict;
    char text[512];
    char command[512]; /* that mends it, or that finds out what is unknown. May be empty */
} Finding;

__attribute__((format(printf, 2, 3))) Finding finding(Verdict verdict, const char *format, ...);

__attribute__((format(printf, 2, 3))) Finding with_command(Finding found, const char *format, ...);

/* Adds a command that appends `parameters` to the kernel's command line at the next boot. */
Finding with_boot_parameters(Finding found, const char *root, const char *parameters);
