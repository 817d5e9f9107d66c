package dev.arccheck.spec.trace;

import dev.arccheck.spec.runtime.Ivars;
import dev.arccheck.spec.runtime.Policy;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a trace, with the block that it opens if any. */
public sealed interface Step extends Serializable {
    /** The line of a step that was not read from text. */
    int NO_LINE = 0;

    /** The line of a step that the runner adds when a thread or the trace ends. */
    int CLEAN_UP = -1;

    int line();

    /** The blocks that this step holds. */
    default List<List<Step>> blocks() {
        return List.of();
    }

    /** This step with other blocks. */
    default Step withBlocks(List<List<Step>> blocks) {
        return this;
    }

    /**
     * An operation, done {@code times} times.
     *
     * @param expected the result that the trace's author asked for with {@code =>}
     * @param misuse whether the step knowingly breaks the contract, in a way that objc4 defines
     */
    record Call(
            Op op,
            List<String> operands,
            long times,
            @Nullable String expected,
            boolean misuse,
            int line) implements Step {
        public Call {
            operands = List.copyOf(operands);
        }

        public static Call of(Op op, String... operands) {
            return new Call(op, List.of(operands), 1, null, false, NO_LINE);
        }

        public String operand(int position) {
            return operands.get(position);
        }

        /** The first operand, which is what most operations are about. */
        public String subject() {
            return operands.get(0);
        }

        /** Tells {@code to} the primitive steps that this call's contract is made of. */
        public void expand(Primitives to) {
            op.expand(this, to);
        }

        Cell slot(int position) {
            return Cell.slot(operands.get(position));
        }

        /** The count of a preset. */
        public long count() {
            return Long.parseLong(operands.get(1));
        }

        public Policy policy() {
            return Words.parse(Policy.class, operands.get(operands.size() - 1)).orElseThrow();
        }

        public Ivars.Kind ivar() {
            return Words.parse(Ivars.Kind.class, operands.get(1)).orElseThrow();
        }

        public Set<Trait> traits() {
            Set<Trait> traits = EnumSet.noneOf(Trait.class);
            for (int i = 0; i < operands.size(); i++) {
                if (op.operand(i) == Operand.TRAITS) {
                    traits.add(Words.parse(Trait.class, operands.get(i)).orElseThrow());
                }
            }
            return traits;
        }

        /** This call with just these traits. */
        public Call withTraits(Set<Trait> traits) {
            return withOperands(Stream.concat(
                            operands.stream().limit(op.signature().size() - 1L),
                            traits.stream().sorted().map(Words::of))
                    .toList());
        }

        /** Whether the operand at this position is a name of the trace's own, and not nil or a fixed word. */
        public boolean names(int position) {
            String word = operands.get(position);
            return op.operand(position).isName() && !word.equals(Words.NIL) && !word.equals(Words.NULL_KEY);
        }

        /** Whether this is a returning call, and {@code next} the accepting call for the same value. */
        public boolean isAcceptedBy(Step next) {
            return op.returns()
                    && next instanceof Call call
                    && call.op.accepts()
                    && call.subject().equals(subject());
        }

        /** Whether {@link Op#RELEASE_LOADED} may follow: it is one load, which takes a reference to whatever it finds. */
        public boolean loadsReference() {
            return op.answer() == Answer.VALUE && Footprint.of(this).resultGain() == 1;
        }

        /** The release that this {@link Op#RELEASE_LOADED} stands for. */
        public Call releasing(String loaded) {
            return Call.of(Op.RELEASE, loaded).at(line);
        }

        public Call withOp(Op other) {
            return new Call(other, operands, times, expected, misuse, line);
        }

        public Call withOperands(List<String> others) {
            return new Call(op, others, times, expected, misuse, line);
        }

        public Call times(long other) {
            return new Call(op, operands, other, expected, misuse, line);
        }

        public Call expecting(@Nullable String result) {
            return new Call(op, operands, times, result, misuse, line);
        }

        public Call asMisuse() {
            return new Call(op, operands, times, expected, true, line);
        }

        public Call at(int otherLine) {
            return new Call(op, operands, times, expected, misuse, otherLine);
        }

        @Override
        public String toString() {
            return TracePrinter.head(this);
        }
    }

    /** Arms steps to run inside one of an object's callbacks. */
    record Hook(Callback callback, String object, List<Step> body, int line) implements Step {
        public Hook {
            body = List.copyOf(body);
        }

        @Override
        public List<List<Step>> blocks() {
            return List.of(body);
        }

        @Override
        public Hook withBlocks(List<List<Step>> blocks) {
            return new Hook(callback, object, blocks.get(0), line);
        }
    }

    /** Runs its body {@code count} times. A name such as {@code a[i]} or {@code a[i+1]} follows the index, from 0. */
    record Repeat(int count, String index, List<Step> body, int line) implements Step {
        public Repeat {
            body = List.copyOf(body);
        }

        @Override
        public List<List<Step>> blocks() {
            return List.of(body);
        }

        @Override
        public Repeat withBlocks(List<List<Step>> blocks) {
            return new Repeat(count, index, blocks.get(0), line);
        }
    }

    /**
     * Runs threads at once, under many schedules.
     *
     * @param schedule one to try first, in the words of the scheduler that saved it
     */
    record Parallel(List<List<Step>> threads, @Nullable String schedule, int line) implements Step {
        public Parallel {
            threads = threads.stream().map(List::copyOf).toList();
        }

        @Override
        public List<List<Step>> blocks() {
            return threads;
        }

        @Override
        public Parallel withBlocks(List<List<Step>> blocks) {
            return new Parallel(blocks, schedule, line);
        }
    }
}
