package dev.arccheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

@EnabledIfEnvironmentVariable(
        named = "ARCCHECK_BROWSER",
        matches = ".+",
        disabledReason = "set ARCCHECK_BROWSER=1, with chromium and chromedriver on the PATH, to test the pages")
class ExplainPageTest extends BrowserTest {
    private void explain(Path trace) {
        Path page = folder.resolve("page.html");
        Run.of("explain", trace, "--html", page).exits(0);
        browser.get(page.toUri().toString());
    }

    @Test
    void theKeysStepThroughATrace() {
        explain(Run.TOUR.resolve("2-overflow-and-borrow.trace"));
        assertThat(visible("h4")).containsExactly("alloc a");
        // The browser gives the stepper the focus when it first draws the page.
        browser.executeAsyncScript("requestAnimationFrame(arguments[0])");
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
}
