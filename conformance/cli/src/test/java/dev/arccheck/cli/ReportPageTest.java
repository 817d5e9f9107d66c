package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.cli.output.Report;
import dev.arccheck.kit.check.Options;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.CallStack;
import dev.arccheck.kit.internal.execute.Descriptor;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.triage.Cause;
import dev.arccheck.kit.internal.worker.TraceWorker;
import dev.arccheck.model.Breach;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

@EnabledIfEnvironmentVariable(
        named = "ARCCHECK_BROWSER",
        matches = ".+",
        disabledReason = "set ARCCHECK_BROWSER=1, with chromium and chromedriver on the PATH, to test the pages")
class ReportPageTest extends BrowserTest {
    private static final Descriptor TOY = new Descriptor("toy", Claim.arc(), Set.of());
    private static final Failure CRASH = Reports.failure(Rule.RUN_NO_CRASH, "alloc a");
    private static final Failure SIDE_HANG = Reports.failure(Rule.RUN_NO_HANG, "alloc a; retain a");
    private static final Failure SIDE_LEAK = Reports.failure(Rule.MEMORY_NO_LEAK, "alloc a; retain a");
    private static final Failure HANG = Reports.failure(Rule.RUN_NO_HANG, "alloc a; release a");

    @Test
    void theReportKeepsHostileWordsAsTextInLightAndDark() {
        String race = "alloc a\nparallel {\nthread {\nretain a\n}\nthread {\nretain a\n}\n}";
        open(Reports.of(Reports.failure(Rule.LIFE_ONCE, race), Reports.failure(Rule.RUN_NO_HANG, Run.BORROW)));
        assertThat(browser.getTitle()).contains(Reports.MARKUP);
        for (String place : List.of("h1", ".verdict > p", ".wrong", ".command", ".pause", ".baseline li")) {
            assertThat(visible(place)).as(place).isNotEmpty().allMatch(text -> text.contains(Reports.MARKUP));
        }
        assertThat(visible(".race th")).containsExactly("thread 1", "thread 2");
        assertThat(visible(".finder")).containsExactly("Lincheck");
        assertThat(visible(".verdict .pill")).anyMatch(text -> text.equals("2 failed"));

        assertThat(brightness("light", "background-color")).isGreaterThan(200);
        assertThat(brightness("light", "color")).isLessThan(60);
        assertThat(brightness("dark", "background-color")).isLessThan(60);
        assertThat(brightness("dark", "color")).isGreaterThan(200);
    }

    /** The green of one of the page's colours, from 0 to 255. */
    private static int brightness(String scheme, String property) {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        return Integer.parseInt(
                browser.findElement(By.tagName("body")).getCssValue(property).split(", ", -1)[1]);
    }

    /** What a planted defect really does on these traces, each as a cause. */
    private static Report reportOn(String defect, Level level, boolean known, String... traces) {
        try (TraceWorker worker = new TraceWorker(Targets.resolve("defect:" + defect, List.of()), level)) {
            return Reports.of(
                    worker.target(),
                    Stream.of(traces)
                            .map(trace -> new Cause(
                                    (Failure) worker.replay(
                                                    TraceParser.parse(trace).numbered(), null)
                                            .verdict(),
                                    List.of(),
                                    known))
                            .toList(),
                    List.of());
        }
    }

    private static void resize(int width, int height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    @AfterEach
    void restoreSize() {
        browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }

    private static boolean holds(String script) {
        return Boolean.TRUE.equals(browser.executeScript("return " + script));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        borrow-loses-count-x86_64      | LAYOUT | alloc a; retain a x256; release a x129; retain a                        | release a x129
        load-drops-tagged              | ARC    | alloc a; tagged t; initWeak w t; loadWeakRetained w; retain a           | loadWeakRetained w -> nil
        store-strong-releases-first    | ARC    | alloc a; storeStrong v a; release a; storeStrong v a; alloc b           | storeStrong v a
        raw-release-drops-weak-flag    | OBJC4  | alloc a raw; initWeak w a; retain a; release a                          | clean-up: loadWeakRetained w
        association-map-leaks          | ARC    | alloc a; setAssociated a k a assign                                     | after the clean-up
        """)
    void aFailureOpensOnTheStepThatBreaksTheRule(String defect, Level level, String trace, String step) {
        Report report = reportOn(defect, level, false, trace);
        open(report);
        assertThat(visible(".frame .wrong"))
                .containsExactly(report.result().failures().get(0).violation().actual());
        assertThat(visible("h4")).singleElement().asString().startsWith(step);
        assertThat(browser.findElements(By.cssSelector(".source .now.marked"))).hasSize(1);
        assertThat(visible(".cause h3"))
                .singleElement()
                .asString()
                .isEqualToIgnoringCase(level == Level.ARC ? "What the target did" : "What should happen");
        assertThat(visible(".word div").isEmpty() || level != Level.ARC)
                .as("objc4's isa bits are left out at arc level")
                .isTrue();

        browser.findElement(By.cssSelector(".source .runs")).click();
        assertThat(visible("h4")).singleElement().asString().startsWith("alloc a");
        browser.findElement(By.className("fault")).click();
        assertThat(visible("h4")).singleElement().asString().startsWith(step);
    }

    @Test
    void aRaceOfThreeThreadsIsSteppedInItsFailingSchedule() {
        open(
                reportOn(
                        "load-without-lock",
                        Level.ARC,
                        false,
                        "alloc a; alloc b; initWeak w a; parallel { thread { release a }; thread { loadWeakRetained w }; thread { retain b } }"));
        assertThat(visible(".race th")).containsExactly("thread 1", "thread 2", "thread 3");
        assertThat(browser.findElements(By.tagName("h4")))
                .extracting(title -> title.getDomProperty("textContent"))
                .containsSubsequence("thread 2: loadWeakRetained w is paused", "thread 1: release a");
    }

    private static Report twoCauses() {
        return reportOn(
                "borrow-loses-count-x86_64",
                Level.LAYOUT,
                false,
                Run.BORROW,
                "alloc a; initWeak a_long_name_of_a_slot a; retain a x256; release a x129");
    }

    @Test
    void keysMoveOnlyTheStepperThatHasTheFocus() {
        open(twoCauses());
        browser.executeScript("document.querySelector('.controls').scrollIntoView()");
        press(Keys.LEFT, Keys.HOME);
        assertThat(visible("h4")).containsExactly("release a x129", "release a x129");

        browser.executeScript("document.querySelectorAll('.stepper')[1].focus({preventScroll: true})");
        press(Keys.LEFT);
        assertThat(visible("h4")).containsExactly("release a x129", "retain a x256");
        assertThat(visible("svg text")).contains("a_long_name_of_a_slot");

        browser.findElement(By.cssSelector(".track input")).sendKeys(Keys.LEFT);
        assertThat(visible("h4")).containsExactly("retain a x256", "retain a x256");
    }

    private void openTwoCauses(boolean known) {
        open(Reports.of(
                TOY,
                List.of(new Cause(CRASH, List.of(SIDE_HANG, SIDE_LEAK), known), new Cause(HANG, List.of(), known)),
                List.of()));
    }

    private static List<String> openFailures() {
        return visible("details[open] > summary > code");
    }

    @Test
    void aLinkOpensItsFailureEachTime() {
        openTwoCauses(true);
        for (int time = 0; time < 2; time++) {
            assertThat(openFailures()).isEmpty();
            browser.findElements(By.cssSelector(".causes a")).get(1).click();
            assertThat(openFailures()).containsExactly(HANG.id());
            browser.findElement(By.cssSelector("details[open] > summary")).click();
        }

        String page = folder.resolve("report.html").toUri().toString();
        Map.of(SIDE_LEAK.id(), SIDE_LEAK, "cause-1", CRASH).forEach((fragment, failure) -> {
            browser.get("about:blank");
            browser.get(page + "#" + fragment);
            assertThat(openFailures()).containsExactly(failure.id());
        });
    }

    @Test
    void aRuleLinksToTheCauseThatItLeadsOrElseToTheOneThatItIsUnder() {
        openTwoCauses(true);
        browser.findElement(By.xpath("//table//a[.='run.no-hang']")).click();
        assertThat(openFailures()).containsExactly(HANG.id());
        browser.findElement(By.xpath("//table//a[.='memory.no-leak']")).click();
        assertThat(openFailures()).containsExactly(CRASH.id(), HANG.id());
    }

    @Test
    void aRunThatStoppedEarlySaysSoAndListsOnlyTheEnginesThatRan() {
        open(Reports.of(
                TOY,
                List.of(new Cause(CRASH, List.of(), false)),
                List.of(),
                Options.defaults().failingFast(),
                Set.of(Engine.SEQUENTIAL)));
        assertThat(visible(".verdict").get(0)).contains("stopped at", "Not run: exhaustive", "Not run: concurrent");
        assertThat(visible(".about dd")).contains("sequential");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {writeText: async text => { window.copied = text; }} | Copied   | window.copied
            {writeText: () => Promise.reject(new Error())}       | Selected | getSelection().toString()
            undefined                                            | Selected | getSelection().toString()
            """)
    void copyWorksWithOrWithoutAClipboardAndResets(String clipboard, String notice, String taken) {
        openTwoCauses(false);
        browser.executeScript("Object.defineProperty(navigator, 'clipboard', {value: " + clipboard + "});"
                + "window.setTimeout = action => { window.later = action; }");
        WebElement copy = browser.findElement(By.className("copy"));
        copy.click();
        assertThat(copy.getText()).startsWith(notice);
        assertThat(browser.executeScript("return " + taken)).isEqualTo(CRASH.id());
        browser.executeScript("later()");
        assertThat(copy.getText()).isEqualTo("Copy");
    }

    @Test
    void theStandardLibrarysFramesAreFoldedAndCanBeOpened() {
        CallStack.Frame find = new CallStack.Frame("std::map<int, id>::find", "/usr/include/c++/12/map", 9);
        CallStack stack = new CallStack(
                CallStack.Role.FAILED, 0, List.of(find, find, new CallStack.Frame("lookUp", "arc.mm", 7)));
        open(Reports.of(new Failure(
                CRASH.trace(),
                CRASH.violation(),
                CRASH.history(),
                CRASH.exploration().withStacks(List.of(stack)))));
        assertThat(visible(".stack summary, .stack span"))
                .containsExactly("(2 frames of the standard library, in std::map<...>::find)", "lookUp at arc.mm:7");
        browser.findElement(By.cssSelector(".stack summary")).click();
        assertThat(visible(".stack span")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void aPhoneShowsEveryThreadOfARaceAndTheHeadingsOfTheRules(int threads) {
        FailingRun run = new FailingRun(
                        "alloc a; initWeak w a; parallel { " + "thread { loadWeakRetained w }; ".repeat(threads) + "}")
                .gives("", "a");
        IntStream.rangeClosed(1, threads).forEach(thread -> run.onThread(thread).gives("a"));
        open(Reports.of(run.breaks(Rule.WEAK_LOAD, new Breach.WrongResult("nil", "a"))));
        resize(390, 700);
        assertThat(visible(".race td:not(:empty)")).hasSize(threads);
        assertThat(holds("[...document.querySelectorAll('.race td, .race th, .rules th')]"
                        + ".every(cell => cell.getBoundingClientRect().right <= innerWidth - 10)"))
                .as("no cell lies beyond the page's margin")
                .isTrue();
        assertThat(visible(".rules th")).containsExactly("rule", "standing", "times tested", "statement");
    }

    @ParameterizedTest
    @ValueSource(ints = {390, 880})
    void aNarrowPageBreaksNoWordAndKeepsTheControlsWithTheDrawing(int width) {
        open(twoCauses());
        resize(width, 700);
        assertThat(holds("document.documentElement.scrollWidth <= innerWidth"))
                .as("it fits")
                .isTrue();
        assertThat(
                        holds(
                                "[...document.querySelectorAll('.rules td code, .rules .pill, .number')].every(e => e.offsetHeight < 44)"))
                .as("no cell is squeezed")
                .isTrue();
        browser.executeScript("document.querySelector('.frame:not([hidden]) .card').scrollIntoView({block: 'end'})");
        assertThat(holds("document.querySelector('.controls').getBoundingClientRect().top >= 0"))
                .as("the controls are in view")
                .isTrue();
    }

    @Test
    void aKnownFailureIsMarkedAndClosed() {
        open(reportOn("borrow-loses-count-x86_64", Level.LAYOUT, true, Run.BORROW));
        assertThat(visible(".causes .pill")).containsExactly("known");
        assertThat(visible("h4")).isEmpty();
        assertThat(visible(".about dd")).contains("objc4-779.1 on x86_64");
    }

    @Test
    void aPassSaysThatItIsBoundedAndAnInconclusiveRunSaysWhy() {
        open(Reports.of(TOY, List.of(), List.of()));
        assertThat(visible(".verdict").get(0)).contains("PASSED", "not a proof", "A trace is undecided");
        assertThat(visible(".about dt")).contains("held to", "engines", "arccheck");

        open(Reports.of(TOY, List.of(), List.of("3 races are undecided")));
        assertThat(visible(".verdict").get(0))
                .contains("INCONCLUSIVE", "Not finished: 3 races are undecided")
                .doesNotContain("not a proof");
    }
}
