package dev.arccheck.kit.internal.generate;

/** A feature that a trace may use. Each trace draws a few, so that a defect in one does not hide those in the others. */
enum Theme {
    /** In every trace. */
    BASICS,
    COUNTS,
    WEAK,
    WEAK_TABLES,
    POOLS,
    RETURNS,
    VARIABLES,
    ASSOCIATIONS,
    PROPERTIES,
    BLOCKS,
    CLASSES,
    IMMORTALS,
    REENTRY,
    MISUSE
}
