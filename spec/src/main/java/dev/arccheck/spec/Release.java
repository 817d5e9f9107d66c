package dev.arccheck.spec;

/** A published release of objc4. */
public enum Release {
    OBJC4_779_1("779.1"),
    OBJC4_951_1("951.1");

    private final String number;

    Release(String number) {
        this.number = number;
    }

    @Override
    public String toString() {
        return number;
    }
}
