package dev.arccheck.spec.trace;

import static java.util.Objects.requireNonNull;

import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Primitives.Literal;
import dev.arccheck.spec.trace.Primitives.Question;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a call does to the things that a runner keeps track of, read off its contract. */
public final class Footprint {
    private static final Map<Op, Footprint> TYPICAL = new EnumMap<>(Op.class);

    static {
        for (Op op : Op.values()) {
            TYPICAL.put(op, of(sample(op, Ivars.Kind.STRONG)));
        }
    }

    private enum Mark {
        ALLOCATES,
        PRESETS,
        OPENS_SLOT,
        CLOSES_SLOT,
        MOVES,
        OVERWRITES,
        PUSHES,
        POPS,
        POPS_ALL,
        USES_POOLS,
        HANDS_OFF,
        ACCEPTS,
        MAKES_LITERAL
    }

    private final Set<Mark> marks = EnumSet.noneOf(Mark.class);
    private long subjectGain;
    private long resultGain;
    private @Nullable Write write;
    private Cell.@Nullable Kind cells;

    /** A value stored in a cell. */
    public record Write(Cell cell, String value) {}

    private Footprint() {}

    public static Footprint of(Step.Call call) {
        Footprint footprint = new Footprint();
        call.expand(footprint.new Reader());
        return footprint;
    }

    /** For what does not depend on a call's operands. */
    public static Footprint of(Op op) {
        return requireNonNull(TYPICAL.get(op));
    }

    /** One call of the operation, on this ivar if it takes one. */
    public static Step.Call sample(Op op, Ivars.Kind ivar) {
        return Step.Call.of(op)
                .withOperands(op.signature().stream()
                        .filter(kind -> kind != Operand.TRAITS)
                        .map(kind -> switch (kind) {
                            case IVAR -> Words.of(ivar);
                            case POLICY -> Words.of(Policy.RETAIN);
                            case COUNT -> "1";
                            case NEW_OBJECT, OBJECT, VALUE, SLOT, VARIABLE, STRUCT, POOL, KEY, TRAITS -> Words.of(kind);
                        })
                        .toList());
    }

    /** How many references to its first operand the caller gains, or if negative gives up, when the call succeeds. */
    public long subjectGain() {
        return subjectGain;
    }

    /** How many references to its result the caller gains. */
    public long resultGain() {
        return resultGain;
    }

    public Optional<Write> write() {
        return Optional.ofNullable(write);
    }

    /** The kind of cell that it reads or writes. The operations on one kind read and undo each other's work. */
    public Optional<Cell.Kind> cells() {
        return Optional.ofNullable(cells);
    }

    public boolean allocates() {
        return marks.contains(Mark.ALLOCATES);
    }

    public boolean presets() {
        return marks.contains(Mark.PRESETS);
    }

    public boolean opensSlot() {
        return marks.contains(Mark.OPENS_SLOT);
    }

    public boolean closesSlot() {
        return marks.contains(Mark.CLOSES_SLOT);
    }

    /** Whether it moves from the slot that is its second operand. */
    public boolean moves() {
        return marks.contains(Mark.MOVES);
    }

    public boolean overwrites() {
        return marks.contains(Mark.OVERWRITES);
    }

    public boolean pushes() {
        return marks.contains(Mark.PUSHES);
    }

    public boolean pops() {
        return marks.contains(Mark.POPS);
    }

    public boolean popsAll() {
        return marks.contains(Mark.POPS_ALL);
    }

    public boolean usesPools() {
        return marks.contains(Mark.USES_POOLS);
    }

    public boolean handsOff() {
        return marks.contains(Mark.HANDS_OFF);
    }

    public boolean accepts() {
        return marks.contains(Mark.ACCEPTS);
    }

    /** Whether it makes a block or a {@code __block} variable. */
    public boolean makesLiteral() {
        return marks.contains(Mark.MAKES_LITERAL);
    }

    private final class Reader implements Primitives {
        private void write(Cell cell, String value) {
            cells = cell.kind();
            write = new Write(cell, value);
        }

        @Override
        public void allocate(String object, Set<Trait> traits, @Nullable String neighbour) {
            marks.add(Mark.ALLOCATES);
            subjectGain++;
        }

        @Override
        public void makeImmortal(String object) {}

        @Override
        public void changeClass(String object, Set<Trait> traits) {}

        @Override
        public void ask(String object, Question question) {}

        @Override
        public void send(Selector selector, String value, long times) {}

        @Override
        public void acquire(String value, long times) {
            if (value.equals(LOADED)) {
                resultGain += times;
            } else {
                subjectGain += times;
            }
        }

        @Override
        public void tryAcquire(String object, long times) {
            acquire(object, times);
        }

        @Override
        public void acquireIfLive(String object) {
            acquire(LOADED, 1);
        }

        @Override
        public void release(String value, long times) {
            acquire(value, -times);
        }

        @Override
        public void presetCount(String object, long count) {
            marks.add(Mark.PRESETS);
        }

        @Override
        public void push(String pool) {
            Collections.addAll(marks, Mark.USES_POOLS, Mark.PUSHES);
        }

        @Override
        public void pop(String pool) {
            Collections.addAll(marks, Mark.USES_POOLS, pool.equals(ALL_POOLS) ? Mark.POPS_ALL : Mark.POPS);
        }

        @Override
        public void autorelease(String value, long times) {
            marks.add(Mark.USES_POOLS);
            release(value, times);
        }

        @Override
        public void handOff(String value, boolean retains) {
            marks.add(Mark.HANDS_OFF);
            autorelease(value, retains ? 0 : 1);
        }

        @Override
        public void accept(String value, boolean keeps) {
            Collections.addAll(marks, Mark.USES_POOLS, Mark.ACCEPTS);
            acquire(value, keeps ? 1 : 0);
        }

        @Override
        public void open(Cell slot) {
            marks.add(Mark.OPENS_SLOT);
        }

        @Override
        public void close(Cell slot) {
            cells = slot.kind();
            marks.add(Mark.CLOSES_SLOT);
        }

        @Override
        public void storeWeak(Cell cell, String value, boolean mayAbort) {
            write(cell, value);
        }

        @Override
        public String loadWeak(Cell cell, long times) {
            read(cell);
            acquire(LOADED, times);
            return LOADED;
        }

        @Override
        public void copyWeak(Cell destination, Cell source, boolean moves) {
            write(destination, LOADED);
            if (moves) {
                marks.add(Mark.MOVES);
            }
        }

        @Override
        public void peek(Cell slot) {
            read(slot);
        }

        @Override
        public void overwrite(Cell slot, String value) {
            marks.add(Mark.OVERWRITES);
            write(slot, value);
        }

        @Override
        public void swap(Cell cell, String value, Policy policy) {
            write(cell, value);
        }

        @Override
        public void read(Cell cell) {
            cells = cell.kind();
        }

        @Override
        public void get(Cell cell, boolean atomic) {
            read(cell);
            marks.add(Mark.USES_POOLS);
        }

        @Override
        public void removeAssociations(String owner) {
            cells = Cell.Kind.ASSOCIATION;
        }

        @Override
        public void makeLiteral(String name, Literal kind, String captured) {
            marks.add(Mark.MAKES_LITERAL);
            if (kind != Literal.GLOBAL_BLOCK) {
                marks.add(Mark.ALLOCATES);
            }
            subjectGain += kind == Literal.BYREF ? 1 : 0;
        }

        /** The reference is to the result, which may be at another address than the argument. */
        @Override
        public void copyBlock(String block) {
            acquire(LOADED, 1);
        }

        @Override
        public void readCapture(String block) {}
    }
}
