/* scits-receiver merge: adds up the histograms of several runs, such as those of a detector's two uplinks. */
#pragma once

/* argv[0] is the word merge. Returns the exit code. */
int merge_main(int argc, char **argv);
