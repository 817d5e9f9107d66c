package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Dice;
import dev.arccheck.spec.trace.Footprint;
import dev.arccheck.spec.trace.Op;

/** A form, and the kind of value that it stores if it stores one. */
record Action(Form form, Value value) {
    enum Value {
        MEMBER,
        FRESH,
        NIL
    }

    static Action draw(Commons commons) {
        Dice dice = commons.dice;
        Shape.Rates rates = commons.shape.rates();
        return new Action(
                dice.oneOf(commons.swarm.forms()),
                dice.oneIn(rates.nil()) ? Value.NIL : dice.oneIn(rates.fresh()) ? Value.FRESH : Value.MEMBER);
    }

    /** What takes this one back, on the same things. */
    Action undo() {
        Footprint footprint = Footprint.of(form.op());
        if (footprint.opensSlot()) {
            return new Action(new Form(Op.DESTROY_WEAK, "", false), value);
        } else if (footprint.subjectGain() != 0 && !footprint.allocates()) {
            return new Action(
                    new Form(footprint.subjectGain() > 0 ? Op.RELEASE : Op.RETAIN, "", form.isShared()), value);
        }
        return new Action(form, value == Value.NIL ? Value.MEMBER : Value.NIL);
    }
}
