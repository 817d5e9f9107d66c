package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.arccheck.cli.output.OutputFolder;
import dev.arccheck.spec.rule.Rule;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The pages, in headless Chromium. */
@EnabledIfEnvironmentVariable(
        named = "ARCCHECK_BROWSER",
        matches = ".+",
        disabledReason = "set ARCCHECK_BROWSER=1, with chromium and chromedriver on the PATH, to test the pages")
class BrowserTest {
    private static ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--window-size=1280,900", "--disable-gpu", "--disable-quic")
                .addArguments("--no-first-run", "--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-sync");
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        // With both programs named, Selenium downloads nothing.
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(
                        () -> new AssertionError("ARCCHECK_BROWSER is set, but " + program + " is not on the PATH"));
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void nothingWasBlockedOrThrown() {
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
        assertThat(browser.findElements(By.cssSelector("img, [src], [onerror], link")))
                .isEmpty();
    }

    private void explain(Path trace) {
        Path page = folder.resolve("page.html");
        Run.of("explain", trace, "--html", page).exits(0);
        browser.get(page.toUri().toString());
    }

    private static List<String> visible(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .filter(WebElement::isDisplayed)
                .map(WebElement::getText)
                .toList();
    }

    private static void press(Keys... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    @Test
    void theKeysStepThroughATrace() {
        explain(Run.TOUR.resolve("2-overflow-and-borrow.trace"));
        assertThat(visible("h4")).containsExactly("alloc a");
        press(Keys.LEFT, Keys.RIGHT, Keys.RIGHT);
        assertThat(visible(".said li")).containsExactly("overflow: 128 moved to the side table");
        assertThat(visible(".word .changed b")).containsExactly("10000000", "1");
        assertThat(visible(".source .now")).containsExactly("retain a");
        press(Keys.END);
        assertThat(visible("h4")).containsExactly("retainCount a => 1");
        browser.findElement(By.cssSelector("[data-move='-1']")).click();
        assertThat(visible("h4")).containsExactly("release a x127");
    }

    @Test
    void slotsPointAtWhatTheyHold() {
        explain(Run.TOUR.resolve("3-fifth-weak-slot.trace"));
        browser.findElement(By.xpath("//li[code='storeWeak w5 b']")).click();
        WebElement diagram = browser.findElement(By.cssSelector(".frame:not([hidden]) svg"));
        assertThat(diagram.getAccessibleName()).contains("w4 holds a", "w5 holds b");
        assertThat(diagram.findElements(By.tagName("path"))).hasSize(5);
    }

    @Test
    void aTracesNameAndCommentsStayText() throws IOException {
        explain(Files.writeString(folder.resolve("<img src=x>.trace"), "alloc a # " + Reports.MARKUP));
        assertThat(browser.getTitle()).isEqualTo("arccheck: <img src=x>.trace");
        assertThat(visible(".source li")).containsExactly("alloc a # " + Reports.MARKUP);
    }

    @Test
    void theReportKeepsHostileWordsAsTextInLightAndDark() {
        String race = "alloc a\nparallel {\nthread {\nretain a\n}\nthread {\nretain a\n}\n}";
        OutputFolder.open(folder, Reports.HOSTILE)
                .write(Reports.of(
                        Reports.failure(Rule.LIFE_ONCE, race), Reports.failure(Rule.RUN_NO_HANG, Run.BORROW)));
        browser.get(folder.resolve("report.html").toUri().toString());
        assertThat(browser.getTitle()).contains(Reports.MARKUP);
        for (String place : List.of("h1", ".verdict > p", ".wrong", ".command", ".pause", ".baseline li")) {
            assertThat(visible(place)).as(place).isNotEmpty().allMatch(text -> text.contains(Reports.MARKUP));
        }
        assertThat(visible(".race th")).containsExactly("thread 1", "thread 2");
        assertThat(visible(".verdict .pill")).anyMatch(text -> text.equals("2 failed"));

        // Each stepper opens at its failing line, and keys move only the one with the focus.
        assertThat(visible("h4")).containsExactly("release a x129", "thread 2: retain a");
        browser.findElements(By.className("stepper")).get(1).sendKeys(Keys.HOME);
        assertThat(visible("h4")).containsExactly("release a x129", "alloc a");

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
}
