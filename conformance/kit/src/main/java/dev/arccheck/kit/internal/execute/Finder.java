package dev.arccheck.kit.internal.execute;

/** What ran the threads of a race that failed. */
public enum Finder {
    EXPLORER("arccheck's explorer"),
    LINCHECK("Lincheck"),
    RUNNER("the scheduler of the native driver, or of the runner"),
    JCSTRESS("jcstress, on real threads");

    private final String words;

    Finder(String words) {
        this.words = words;
    }

    /** What follows "found by". */
    public String words() {
        return words;
    }
}
