package dev.arccheck.kit.internal.generate.race;

import dev.arccheck.kit.internal.generate.Dice;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws the steps of the threads, in rounds. In a round each thread has a few actions, and all take them on one thing after
 * another, so that a small race is tried on many objects that are as yet untouched.
 *
 * <p>A thread that is behind repeats its actions. So calls with the same number in each thread are on the same things, and a
 * scheduler that keeps the threads level makes them meet.
 */
final class Rounds {
    private static final int MOST_ACTIONS = 3;

    /** One thread's part in a round. With {@code letsGo} it releases each object that does not last, once it is done with it. */
    private record Part(Actor actor, Aim aim, List<Action> actions, boolean letsGo) {
        Part undone() {
            return new Part(actor, aim, actions.stream().map(Action::undo).toList(), letsGo);
        }
    }

    private final Commons commons;
    private final Dice dice;
    private final List<Actor> threads;

    private Rounds(Commons commons, List<Actor> threads) {
        this.commons = commons;
        this.threads = threads;
        dice = commons.dice;
    }

    static void draw(Commons commons, List<Actor> threads) {
        Rounds rounds = new Rounds(commons, threads);
        do {
            rounds.round();
        } while (rounds.hasRoom() && !commons.shape.isShort());
    }

    private long mostCalls() {
        return threads.stream().mapToLong(Actor::calls).max().orElseThrow();
    }

    private boolean hasRoom() {
        return mostCalls() < commons.shape.calls();
    }

    private void round() {
        Aim aim = commons.nextAim();
        // Threads on the same path contend the most.
        List<Action> common = dice.oneIn(3) ? actions() : List.of();
        List<Part> parts = threads.stream()
                .map(thread -> part(thread, aim, common.isEmpty() ? actions() : common))
                .toList();
        if (commons.shape.isShort()) {
            parts.forEach(this::takeBriefly);
            return;
        }
        int sweeper = aim.length() > 1 && dice.oneIn(4) ? dice.between(0, parts.size() - 1) : -1;
        play(parts, sweeper);
        while (aim.length() > 1 && dice.oneIn(2) && hasRoom()) {
            parts = parts.stream()
                    .map(part -> dice.oneIn(4) ? part : part.undone())
                    .toList();
            play(parts, sweeper);
        }
    }

    /** If one part is a sweeper's, the others stay on one thing while that sweeps. */
    private void play(List<Part> parts, int sweeper) {
        int length = parts.get(0).aim().length();
        if (sweeper >= 0) {
            Part part = parts.get(sweeper);
            part.actor().perform(part.actions().get(0), part.aim());
            catchUp(parts, dice.between(0, length - 1));
            return;
        }
        for (int position = 0; position < length && hasRoom(); position++) {
            for (Part part : parts) {
                take(part, position);
            }
            catchUp(parts, position);
        }
    }

    /** A write is often followed by a read, which shows at once what it did. */
    private List<Action> actions() {
        List<Action> actions = new ArrayList<>();
        for (int left = dice.between(1, commons.shape.isShort() ? 4 - threads.size() : MOST_ACTIONS);
                left > 0;
                left--) {
            Action action = Action.draw(commons);
            actions.add(action);
            List<Form> reads = commons.swarm.readsOf(action.form());
            if (!reads.isEmpty() && dice.oneIn(2)) {
                actions.add(new Action(dice.oneOf(reads), action.value()));
            }
        }
        return actions;
    }

    private Part part(Actor thread, Aim aim, List<Action> actions) {
        // There are few to let go of, and the round that does so should be a sweep or one of the last.
        boolean mayLetGo = aim.length() > 1 || dice.between(0, commons.shape.calls()) < 4 * commons.shape.mortals();
        return new Part(thread, dice.oneIn(3) ? aim.varied(dice) : aim, actions, mayLetGo && !dice.oneIn(3));
    }

    /** A thread may do no more than give up its references, or do that first, last or not at all. */
    private void takeBriefly(Part part) {
        Actor actor = part.actor();
        if (dice.oneIn(3)) {
            actor.releaseMortals();
        }
        if (actor.calls() == 0 || dice.oneIn(2)) {
            part.actions().forEach(action -> actor.perform(action, part.aim().oneCall(0)));
        }
        if (dice.oneIn(2)) {
            actor.releaseMortals();
        }
    }

    private void take(Part part, int position) {
        Aim one = part.aim().oneCall(position);
        boolean letsGoFirst = part.letsGo() && dice.oneIn(3);
        if (letsGoFirst) {
            part.actor().letGo(one);
        }
        part.actions().forEach(action -> part.actor().perform(action, one));
        if (part.letsGo()) {
            part.actor().letGo(one);
        }
    }

    private void catchUp(List<Part> parts, int position) {
        long level = mostCalls();
        for (Part part : parts) {
            for (int i = 0; part.actor().calls() < level - 1; i++) {
                part.actor()
                        .perform(
                                part.actions().get(i % part.actions().size()),
                                part.aim().oneCall(position));
            }
        }
    }
}
