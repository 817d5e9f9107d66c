package dev.arccheck.spec.trace;

/** A method of the program that the runtime calls, and that a trace can put steps in. */
public enum Callback {
    DEALLOC("onDealloc"),
    INITIALIZE("onInitialize");

    private final String keyword;

    Callback(String keyword) {
        this.keyword = keyword;
    }

    public String keyword() {
        return keyword;
    }
}
