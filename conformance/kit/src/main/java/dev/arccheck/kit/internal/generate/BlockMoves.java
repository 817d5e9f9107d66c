package dev.arccheck.kit.internal.generate;

import dev.arccheck.spec.runtime.Policy;
import dev.arccheck.spec.trace.Op;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Words;
import java.util.ArrayList;
import java.util.List;

/** Blocks and {@code __block} variables. Once a block is on the heap, every other move may pick it as an object. */
final class BlockMoves {
    private BlockMoves() {}

    static void newBlock(TraceBuilder trace) {
        if (trace.oneIn(6)) {
            String global = trace.fresh("b");
            trace.add(Op.GLOBAL_BLOCK, global);
            trace.blocks.add(global);
            trace.objects.add(global);
            return;
        }
        String captured = trace.oneIn(6)
                ? literal(trace, trace.alloc())
                : trace.orOdd(trace.oneIn(2) ? trace::alloc : trace::other);
        copy(trace, literal(trace, captured));
        OwnerMoves.maybeReleaseAll(trace, captured);
    }

    /** A block on the heap that the trace owns. */
    static String owned(TraceBuilder trace) {
        String block = literal(trace, trace.oneIn(2) ? Words.NIL : trace.other());
        trace.add(trace.oneOf(Op.BLOCK_COPY, Op.RETAIN_BLOCK), block);
        return block;
    }

    /** Some of the blocks are made after the variable has moved, and its scope may end before or after they do. */
    static void sharedVariable(TraceBuilder trace) {
        String variable = trace.fresh("b");
        trace.add(Op.BYREF, variable);
        List<String> onStack = new ArrayList<>();
        for (int blocks = trace.between(0, 3); blocks > 0; blocks--) {
            onStack.add(literal(trace, variable));
            if (trace.oneIn(2)) {
                copy(trace, onStack.remove(0));
            }
        }
        onStack.forEach(block -> copy(trace, block));
        if (trace.oneIn(2)) {
            trace.add(Op.RELEASE, variable);
        }
    }

    static void use(TraceBuilder trace) {
        String block = trace.pick(trace.blocks, name -> !trace.isSelf(name) && trace.isUsable(name))
                .orElse(Words.NIL);
        Op op = trace.oneOf(Op.BLOCK_COPY, Op.RETAIN_BLOCK, Op.BLOCK_RELEASE, Op.BLOCK_RELEASE, Op.GET_CAPTURE);
        trace.add(op == Op.GET_CAPTURE && block.equals(Words.NIL) ? Op.BLOCK_RELEASE : op, block);
    }

    private static String literal(TraceBuilder trace, String captured) {
        String block = trace.fresh("b");
        trace.add(Op.STACK_BLOCK, block, captured);
        if (trace.oneIn(6)) {
            trace.add(Call.of(Op.RETAIN, block), Call.of(Op.RELEASE, block));
        }
        return block;
    }

    /** By any of the calls that copy. */
    private static void copy(TraceBuilder trace, String block) {
        Op op = trace.oneOf(Op.BLOCK_COPY, Op.RETAIN_BLOCK, Op.SET_PROPERTY, Op.SET_ASSOCIATED);
        String policy = Words.of(trace.oneIn(2) ? Policy.COPY : Policy.COPY_NONATOMIC);
        Call call = switch (op) {
            case SET_PROPERTY -> Call.of(PropertyMoves.setter(trace), OwnerMoves.withIvars(trace), block, policy);
            case SET_ASSOCIATED -> Call.of(op, OwnerMoves.owner(trace), "k", block, policy);
            default -> Call.of(op, block);
        };
        if (trace.add(call)) {
            trace.blocks.add(block);
            trace.objects.add(block);
            if (trace.oneIn(2)) {
                trace.add(Op.GET_CAPTURE, block);
            }
        }
    }
}
