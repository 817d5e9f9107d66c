package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.model.Breach;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.history.Access;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.history.Outcome;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.runtime.Warning;
import dev.arccheck.spec.trace.Callback;
import dev.arccheck.spec.trace.Selector;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For each kind of failure, the step at which its stepper opens says and draws what the target did. */
@EnabledIfEnvironmentVariable(
        named = "ARCCHECK_BROWSER",
        matches = ".+",
        disabledReason = "set ARCCHECK_BROWSER=1, with chromium and chromedriver on the PATH, to test the pages")
class FailingStepTest extends BrowserTest {
    private static final String RELEASE = "alloc a; release a";
    private static final String LOAD = "alloc a; initWeak w a; release a; loadWeakRetained w";
    private static final String RACE = "alloc a; retain a; parallel { thread { release a }; thread { release a } }";

    /**
     * A failure, and what its last step must show.
     *
     * @param drawn each object with its state, then each slot with its content
     */
    private record Case(Failure failure, String title, String drawn) {}

    private static FailingRun releasing() {
        return new FailingRun(RELEASE).gives("").call();
    }

    private static FailingRun loading() {
        return new FailingRun(LOAD).gives("", "a").call().deallocs("a").returns("");
    }

    private static FailingRun racing() {
        return new FailingRun(RACE).gives("", "a").onThread(1).gives("").onThread(2);
    }

    private static List<Case> wrongResults() {
        return List.of(
                new Case(
                        new FailingRun(
                                        "alloc a; initWeak w a; initWeak v a; moveWeak u v; initWeak t a; destroyWeak t; retain a")
                                .gives("", "", "a", "", "a", "", "nil")
                                .breaks(Rule.CALL_RETURNS_ARGUMENT, new Breach.WrongResult("a", "nil")),
                        "retain a -> nil",
                        "a live, u holds ?. v holds ?. w holds ?."),
                new Case(
                        loading().gives("a").breaks(Rule.WEAK_NIL_AFTER_DEALLOC, new Breach.WrongResult("nil", "a")),
                        "loadWeakRetained w -> a",
                        "a dead, w holds a."),
                new Case(
                        new FailingRun("alloc a; initWeak w a; loadWeakRetained w")
                                .gives("", "a", "nil")
                                .breaks(Rule.WEAK_LOAD, new Breach.NilWhileAlive("a")),
                        "loadWeakRetained w -> nil",
                        "a live, w holds nil."),
                new Case(
                        new FailingRun("alloc a; retainCount a")
                                .gives("", "7")
                                .breaks(Rule.COUNT_EXACT, new Breach.WrongCount(1, 1, "7")),
                        "retainCount a -> 7",
                        "a live"),
                new Case(
                        new FailingRun("alloc a; setStruct s a; getStruct s")
                                .gives("", "", "a/nil")
                                .breaks(Rule.PROPERTY_STRUCT, new Breach.TornStruct("a/nil")),
                        "getStruct s -> a/nil",
                        "a live"),
                new Case(
                        new FailingRun("alloc a; initWeak w a")
                                .gives("", "nil")
                                .breaks(Rule.WEAK_STORE_DYING, new Breach.MissingAbort("nil")),
                        "initWeak w a -> nil",
                        "a live, w holds nil."));
    }

    private static List<Case> wrongLifetimes() {
        Event.Census left = new Event.Census(1, 0);
        return List.of(
                new Case(
                        new FailingRun("alloc a; initWeak w a; retain a; release a")
                                .gives("", "a", "a")
                                .call()
                                .beginsDealloc("a")
                                .breaks(Rule.LIFE_NOT_EARLY, new Breach.EarlyDealloc("a", 1)),
                        "release a",
                        "a deallocating, w holds ?."),
                new Case(
                        new FailingRun(LOAD)
                                .gives("", "a", "")
                                .breaks(Rule.LIFE_NOT_LATE, new Breach.MissingDealloc("a")),
                        "release a",
                        "a live, w holds a."),
                new Case(
                        releasing()
                                .deallocs("a")
                                .beginsDealloc("a")
                                .breaks(Rule.LIFE_ONCE, new Breach.SecondDealloc("a")),
                        "release a",
                        "a deallocating"),
                new Case(
                        releasing()
                                .deallocs("a")
                                .returns("")
                                .then(left)
                                .breaks(Rule.MEMORY_NO_LEAK, new Breach.Leak(new Event.Census(0, 0), left)),
                        "after the clean-up",
                        "a dead"));
    }

    private static List<Case> wrongEvents() {
        Event.Sent destruct = new Event.Sent(0, Selector.DESTRUCT, "a", 1);
        Event.Sent retain = new Event.Sent(0, Selector.RETAIN, "a", 1);
        Event.End crash = new Event.End(0, Outcome.CRASHED, "SIGSEGV");
        Event.Warned warning = new Event.Warned(0, Warning.OVERRELEASE);
        return List.of(
                new Case(
                        new FailingRun("alloc a; retain a")
                                .gives("", "a")
                                .breaks(Rule.CLASS_CUSTOM_RR, new Breach.MissingMessage(retain, 0)),
                        "retain a -> a",
                        "a live"),
                new Case(
                        new FailingRun("stackBlock b nil; retain b")
                                .gives("")
                                .call()
                                .then(new Event.Sent(0, Selector.MOVE_TO_HEAP, "b", 1))
                                .breaks(Rule.BLOCK_COPY, new Breach.NeedlessMove("b")),
                        "retain b",
                        "b live"),
                new Case(
                        releasing()
                                .deallocs("a")
                                .returns("")
                                .breaks(Rule.CLASS_DESTRUCTORS, new Breach.MissingDestructor("a", Selector.DESTRUCT)),
                        "release a returns",
                        "a dead"),
                new Case(
                        releasing()
                                .then(destruct)
                                .breaks(Rule.CLASS_DESTRUCTORS, new Breach.DestructorOutOfTurn("a", Selector.DESTRUCT)),
                        "release a",
                        "a live"),
                new Case(
                        loading().call().then(crash).breaks(Rule.RUN_NO_CRASH, new Breach.BadEnd(crash)),
                        "loadWeakRetained w",
                        "a dead, w holds ?."),
                new Case(
                        releasing()
                                .then(warning)
                                .breaks(Rule.COUNT_OVERRELEASE, new Breach.NeedlessWarning(Warning.OVERRELEASE)),
                        "release a",
                        "a live"),
                new Case(
                        releasing()
                                .then(retain)
                                .breaks(
                                        Rule.DEALLOC_ORDER,
                                        new Breach.OtherEvent(destruct, retain, "destruct is sent", "retain is sent")),
                        "release a",
                        "a live"),
                new Case(
                        loading()
                                .then(new Event.SlotSnapshot("w", "a", false))
                                .breaks(Rule.WEAK_RAW_SLOT, new Breach.WrongState("w", "w holds nil", "w holds a")),
                        "release a",
                        "a dead, w holds a."));
    }

    private static List<Case> races() {
        Event.Unordered unordered = new Event.Unordered(2, 1, Callback.DEALLOC, "a", null);
        Event.DataRace dataRace =
                new Event.DataRace(new Access(1, "a write", "drop:3"), new Access(2, "a read", "drop:2"), null);
        return List.of(
                new Case(
                        racing().gives("")
                                .then(new Event.Join())
                                .breaks(
                                        Rule.RACE_LINEARIZABLE,
                                        new Breach.NoOrder(Rule.LIFE_NOT_LATE, new Breach.MissingDealloc("a"))),
                        "the threads have ended",
                        "a live"),
                new Case(
                        racing().call()
                                .beginsDealloc("a")
                                .then(unordered)
                                .breaks(Rule.ORDER_DEALLOC, new Breach.MissingOrder(unordered)),
                        "thread 2: release a",
                        "a deallocating"),
                new Case(
                        racing().call().then(dataRace).breaks(Rule.ORDER_DATA_RACE, new Breach.DataRace(dataRace)),
                        "thread 2: release a",
                        "a live"));
    }

    private static final List<Case> CASES = Stream.of(wrongResults(), wrongLifetimes(), wrongEvents(), races())
            .flatMap(List::stream)
            .toList();

    private void open(Level level, List<Failure> failures) {
        Claim claim =
                level == Level.ARC ? Claim.arc() : Claim.objc4(Profile.all().get(0));
        open(Reports.of(
                new Descriptor("toy", claim, Set.of()),
                failures.stream()
                        .map(failure -> new Cause(failure, List.of(), false))
                        .toList(),
                List.of()));
    }

    private static List<Failure> failures() {
        return CASES.stream().map(Case::failure).toList();
    }

    /** For each failure, what this function of its current frame gives. One script is far quicker than a query an element. */
    private static List<String> ofEachFrame(String function) {
        return ((List<?>) browser.executeScript(
                        "return [...document.querySelectorAll('.frame:not([hidden])')].map(" + function + ")"))
                .stream().map(String::valueOf).toList();
    }

    @Test
    void thereIsACaseOfEachKindThatHasAHistory() {
        assertThat(failures().stream()
                        .<Class<?>>map(failure -> failure.violation().breach().getClass()))
                .containsAll(Stream.of(Breach.class.getPermittedSubclasses())
                        .filter(kind -> kind != Breach.Sampled.class)
                        .toList());
    }

    @ParameterizedTest
    @EnumSource(names = {"ARC", "OBJC4"})
    void theFailingStepSaysWhatWasExpectedAndWhatHappened(Level level) {
        open(level, failures());
        assertThat(ofEachFrame("frame => [...frame.querySelectorAll('dd')].map(dd => dd.innerText).join(' | ')"))
                .containsExactlyInAnyOrderElementsOf(failures().stream()
                        .map(Failure::violation)
                        .map(violation -> violation.expected() + " | " + violation.actual())
                        .toList());
    }

    @Test
    void objectsAndSlotsAreDrawnAsTheTargetLeftThem() {
        open(Level.ARC, failures());
        assertThat(ofEachFrame("""
                        frame => frame.querySelector('.wrong').innerText + ' | ' + frame.querySelector('h4').innerText + ' | '
                            + [...frame.querySelectorAll('.card .pill, svg')]
                                .map(e => (e.ariaLabel ?? e.parentElement.textContent).trim()).join(', ')"""))
                .containsExactlyInAnyOrderElementsOf(CASES.stream()
                        .map(one -> String.join(" | ", one.failure().violation().actual(), one.title(), one.drawn()))
                        .toList());
    }

    @Test
    void whatTheContractCountsIsDrawnApart() {
        open(Level.ARC, List.of(wrongLifetimes().get(0).failure()));
        assertThat(visible(".contract .fact")).containsExactly("held by the trace 2 -> 1");
        assertThat(visible(".frame > .card .fact")).isEmpty();
    }

    @Test
    void aSampledFailureHasNoStepsAndStillSaysWhatHappened() {
        open(
                Level.ARC,
                List.of(new FailingRun(RACE)
                        .breaks(Rule.LIFE_ONCE, new Breach.Sampled("one dealloc", "two, 3 times"))));
        assertThat(visible(".stepper")).isEmpty();
        assertThat(visible(".wrong")).containsExactly("two, 3 times");
    }
}
