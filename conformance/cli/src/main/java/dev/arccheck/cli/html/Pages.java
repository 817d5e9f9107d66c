package dev.arccheck.cli.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.report.Listing;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Frame;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.kit.internal.runner.Result;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The two pages. Each holds its own style and script, and loads nothing. */
public final class Pages {
    public static final String SIGNATURE = "<!DOCTYPE html>\n<!-- Written by arccheck. -->\n";

    /** Past this many lines, a source is shown without its comments and the lines that never ran. */
    private static final int MOST_LINES = 600;

    record Explanation(String title, StepperView stepper) {}

    private Pages() {}

    public static String explanation(String title, String source, Walkthrough walkthrough) {
        List<String> texts =
                source.replace("\uFEFF", "").stripTrailing().lines().toList();
        Set<Integer> run = walkthrough.frames().stream().map(Frame::line).collect(Collectors.toSet());
        List<Listing.Line> lines = new ArrayList<>();
        for (int number = 1; number <= texts.size(); number++) {
            if (texts.size() <= MOST_LINES || run.contains(number)) {
                lines.add(new Listing.Line(Integer.toString(number), Text.line(texts.get(number - 1)), false));
            }
        }
        return render("explain", new Explanation(Text.line(title), ReferenceStepper.of(lines, walkthrough)));
    }

    public static String report(
            Result result, List<EntryStatus> baseline, Function<Failure, String> replay, String version) {
        return render("report", ReportView.of(result, baseline, replay, version));
    }

    private static String render(String template, Object view) {
        StringWriter page = new StringWriter().append(SIGNATURE);
        Map<String, String> assets = Map.of(
                "style",
                resource("page.css"),
                "stepperScript",
                resource("stepper.js"),
                "reportScript",
                resource("report.js"));
        return new DefaultMustacheFactory(Pages.class.getPackageName().replace('.', '/'))
                .compile(template + ".mustache")
                .execute(page, new Object[] {assets, view})
                .toString();
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Pages.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
