package dev.arccheck.spec.trace;

/** A method of the program that the runtime calls, and that a trace can put steps in. */
public enum Callback {
    DEALLOC("onDealloc"),
    INITIALIZE("onInitialize"),
    /** The destructor of the trait {@code destructor} or {@code ivars}. It is reported as a callback only if it has steps. */
    DESTRUCT("onDestruct");

    private final String keyword;

    Callback(String keyword) {
        this.keyword = keyword;
    }

    public String keyword() {
        return keyword;
    }
}
