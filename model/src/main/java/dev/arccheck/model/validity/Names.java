package dev.arccheck.model.validity;

import dev.arccheck.spec.trace.Answer;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Operand;
import dev.arccheck.spec.trace.Step;
import dev.arccheck.spec.trace.Step.Call;
import dev.arccheck.spec.trace.Trace;
import dev.arccheck.spec.trace.Trait;
import dev.arccheck.spec.trace.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What must hold of names in the whole text. {@link Validity} follows only the blocks that can run, but the clean-up is
 * planned from all of them, and a misspelt name after {@code =>} would be blamed on the target.
 */
final class Names {
    private final Map<String, Call> makers = new HashMap<>();

    private Names() {}

    static void check(List<Step> unrolled) {
        Names names = new Names();
        Trace.walk(unrolled, names::collect);
        Trace.walk(unrolled, names::check);
    }

    private void collect(Step step) {
        if (!(step instanceof Call call) || call.operands().isEmpty()) {
            return;
        }
        if (call.op().operand(0) == Operand.NEW_OBJECT && makers.put(call.subject(), call) != null) {
            throw Refusal.NAME.at(call.line(), "there is already an object named " + call.subject());
        }
        if (Footprint.of(call.op()).opensSlot()) {
            makers.put(call.subject(), call);
        }
    }

    private void check(Step step) {
        if (step instanceof Step.Hook hook) {
            maker(hook.object(), hook);
        } else if (step instanceof Call call) {
            for (int i = 0; i < call.operands().size(); i++) {
                Operand kind = call.op().operand(i);
                if (call.names(i) && (kind.isObject() || kind == Operand.SLOT)) {
                    maker(call.operand(i), call);
                }
            }
            String result = call.expected();
            if (result != null
                    && (call.op().answer() == Answer.VALUE || call.op().answer() == Answer.ARGUMENT)
                    && !result.equals(Words.NIL)
                    && maker(result, call).op().operand(0) == Operand.SLOT) {
                throw Refusal.NAME.at(call.line(), result + " is the name of a slot, but an object belongs here");
            }
            if (call.op().needsIvars()
                    && Footprint.of(call).write().isPresent()
                    && !maker(call.subject(), call).traits().contains(Trait.IVARS)) {
                throw Refusal.WRONG_KIND.at(call.line(), noIvars(call.subject()));
            }
        }
    }

    static String noIvars(String object) {
        return object + " has no ivars; make it with: alloc " + object + " ivars";
    }

    private Call maker(String name, Step user) {
        Call maker = makers.get(name);
        if (maker == null) {
            throw Refusal.NAME.at(user.line(), "nothing in the trace makes " + name);
        }
        return maker;
    }
}
