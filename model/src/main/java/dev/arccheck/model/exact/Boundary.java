package dev.arccheck.model.exact;

/** A rare path. A run counts how often it took each, so that a vacuous pass shows. */
public enum Boundary {
    TRANSCRIPTION("transcription"),
    BORROW("borrow"),
    PIN("count pinned"),
    PACKED_TO_RAW("packed isa made raw"),
    ENTRY_OUT_OF_LINE("weak entry moved out of line"),
    ENTRY_GROWTH("weak entry grown"),
    TABLE_GROWTH("weak table grown"),
    TABLE_SHRINK("weak table shrunk"),
    PAGE_TURN("pool page filled"),
    PAGE_FREED("pool page freed"),
    COALESCING("autorelease coalesced"),
    HAND_OFF("return value handed off"),
    PARKED_RELEASE("parked object released"),
    ADDRESS_REUSE("address reused");

    private final String label;

    Boundary(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }
}
