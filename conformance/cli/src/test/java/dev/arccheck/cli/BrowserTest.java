package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.arccheck.cli.output.OutputFolder;
import dev.arccheck.cli.output.Report;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Opens headless Chromium for the tests of a page. */
abstract class BrowserTest {
    static ChromeDriver browser;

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

    void open(Report report) {
        try (OutputFolder out = OutputFolder.open(folder, report.result().label())) {
            out.write(report);
        }
        browser.get(folder.resolve("report.html").toUri().toString());
    }

    static List<String> visible(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .filter(WebElement::isDisplayed)
                .map(WebElement::getText)
                .toList();
    }

    static void press(Keys... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }
}
