package dev.arccheck.kit.internal.execute.explorer;

/**
 * One place where a schedule departs from the default, in which a thread runs until it ends or has to wait, and then the
 * next by number takes over.
 *
 * @param preempts whether it stops a thread that could have gone on
 * @param position for a preemption, how many accesses came before; otherwise, how many free choices of thread did
 * @param next the thread to run
 */
record Departure(boolean preempts, int position, int next) {}
