package dev.arccheck.cli.output;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.report.EntryStatus;
import dev.arccheck.kit.internal.report.FailureText;
import dev.arccheck.kit.internal.report.Summary;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.rule.Rule;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** {@code junit.xml}: a test case for each rule, and more for the planned work that a run did not finish. */
final class JUnitXml {
    static final String SIGNATURE = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by arccheck. -->\n";

    /** JUnit's elements. A case that passed has none. */
    private enum Outcome {
        PASSED,
        FAILURE,
        ERROR,
        SKIPPED
    }

    private record Case(String name, Outcome outcome, String message, String body) {}

    private JUnitXml() {}

    static String of(Report report) {
        Result result = report.result();
        List<Case> cases = new ArrayList<>(
                Stream.of(Rule.values()).map(rule -> testCase(report, rule)).toList());
        if (!result.problems().isEmpty()) {
            cases.add(new Case("run", Outcome.ERROR, String.join("; ", result.problems()), ""));
        }
        if (result.stoppedEarly()) {
            cases.add(new Case("rest of the run", Outcome.SKIPPED, Summary.STOPPED_EARLY, ""));
        }
        result.enginesNotReached()
                .forEach(engine -> cases.add(new Case(
                        engine + " engine", Outcome.SKIPPED, "not run, " + Summary.whyNotReached(result), "")));
        StringWriter text = new StringWriter().append(SIGNATURE);
        try {
            write(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text), result, cases);
        } catch (XMLStreamException e) {
            throw new ToolException("junit.xml could not be made", e);
        }
        return text + "\n";
    }

    private static Case testCase(Report report, Rule rule) {
        Result result = report.result();
        return switch (result.standing(rule)) {
            case PASSED -> new Case(rule.id(), Outcome.PASSED, "", "");
            case FAILED ->
                new Case(
                        rule.id(),
                        Outcome.FAILURE,
                        rule.statement(),
                        FailureText.of(result, result.fresh(rule), report.replay()));
            case KNOWN ->
                skipped(
                        rule,
                        "known: "
                                + report.baseline().stream()
                                        .filter(known -> result.failures(rule).stream()
                                                .anyMatch(one -> result.causeOf(one)
                                                        .lead()
                                                        .id()
                                                        .equals(known.entry().id())))
                                        .map(EntryStatus::toString)
                                        .collect(joining("; ")));
            case UNSUPPORTED ->
                skipped(
                        rule,
                        "unsupported: needs " + result.target().lacks(rule).orElseThrow());
            case NOT_EXERCISED -> skipped(rule, "not exercised");
        };
    }

    private static Case skipped(Rule rule, String message) {
        return new Case(rule.id(), Outcome.SKIPPED, message, "");
    }

    private static void write(XMLStreamWriter xml, Result result, List<Case> cases) throws XMLStreamException {
        String suite = "arccheck " + Text.line(result.label());
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", suite);
        xml.writeAttribute("tests", Integer.toString(cases.size()));
        xml.writeAttribute("failures", count(cases, Outcome.FAILURE));
        xml.writeAttribute("errors", count(cases, Outcome.ERROR));
        xml.writeAttribute("skipped", count(cases, Outcome.SKIPPED));
        xml.writeAttribute("time", Double.toString(result.elapsed().toMillis() / 1000.0));
        for (Case test : cases) {
            xml.writeCharacters("\n  ");
            xml.writeStartElement("testcase");
            // Jenkins takes all before the last dot for a package.
            xml.writeAttribute(
                    "classname", "arccheck." + Text.line(result.label()).replace('.', '_'));
            xml.writeAttribute("name", test.name());
            if (test.outcome() != Outcome.PASSED) {
                xml.writeStartElement(Text.word(test.outcome()));
                xml.writeAttribute("message", Text.line(test.message()));
                xml.writeCharacters(test.body().lines().map(Text::line).collect(joining("\n")));
                xml.writeEndElement();
            }
            xml.writeEndElement();
        }
        xml.writeCharacters("\n");
        xml.writeEndElement();
        xml.flush();
    }

    private static String count(List<Case> cases, Outcome outcome) {
        return Long.toString(
                cases.stream().filter(test -> test.outcome() == outcome).count());
    }
}
