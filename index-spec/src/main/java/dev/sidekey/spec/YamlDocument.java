package dev.sidekey.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Turns a file into YAML nodes whose scalars are all text, at a bounded cost. */
final class YamlDocument {
  static final char NO_BREAK_SPACE = 0xA0;

  private static final int MAX_DEPTH = 16;
  private static final int MAX_ALIASES = 1_000;
  private static final int MAX_EVENTS = 100_000;
  private static final String BYTE_ORDER_MARK = String.valueOf((char) 0xFEFF);

  private YamlDocument() {}

  static String decode(byte[] utf8, Problems problems) throws SpecException {
    CharBuffer chars = CharBuffer.allocate(utf8.length);
    boolean malformed = UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8), chars, true).isError();
    String text = new String(chars.array(), 0, chars.position()).replaceAll("\r\n?", "\n");
    if (malformed) {
      throw refuse(text, text.length(), "this is not UTF-8; save the file as UTF-8", problems);
    }
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  static Node compose(String text, Problems problems) throws SpecException {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            // With a smaller buffer, one long line is copied again for each refill.
            .setBufferSize(text.length() + 1)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .build();
    BoundedParser parser = new BoundedParser(settings, text);
    try {
      Optional<Node> root = new Composer(settings, parser).getSingleNode();
      if (root.isPresent()) {
        return root.get();
      }
      problems.add(0, 0, "the spec is empty; it needs table, fields and indexes");
    } catch (MarkedYamlEngineException e) {
      problems.add(e.getProblemMark(), 0, explain(e, text));
    } catch (ReaderException e) {
      String cause = String.format("the character U+%04X is not allowed", e.getCodePoint());
      String fix = "; save the file as UTF-8, and write such bytes in names as \\xNN";
      throw refuse(text, Math.max(0, text.indexOf(e.getCodePoint())), cause + fix, problems);
    } catch (YamlEngineException | IllegalArgumentException e) {
      // The scanner lets the JDK refuse an escape or a version number that is out of range.
      String cause = parser.refused ? "" : "not valid YAML after this point: ";
      problems.add(parser.reached, 0, cause + e.getMessage());
    }
    throw problems.toException();
  }

  private static String explain(MarkedYamlEngineException e, String text) {
    String[] lines = text.split("\n", -1);
    int at = e.getProblemMark().map(Mark::getLine).orElse(0);
    String line = at < lines.length ? lines[at] : "";
    String problem = e.getProblem();
    if (line.contains("\t") && problem.contains("TAB")) {
      return "a spec cannot have a tab here; use spaces";
    }
    for (int i = Math.min(at, lines.length - 1); i >= 0; i--) {
      if (lines[i].indexOf(NO_BREAK_SPACE) >= 0) {
        return "not valid YAML, and line " + (i + 1) + " has a no-break space; use plain spaces";
      }
    }
    if (line.startsWith("```")) {
      return "this is a Markdown fence; keep only the lines between the fences";
    }
    if (problem.contains("another document")) {
      return "a second YAML document starts here; keep one spec in a file";
    }
    String opened =
        e.getContextMark()
            .filter(mark -> mark.getLine() != at && e.getContext() != null)
            .map(mark -> " " + e.getContext() + " from line " + (mark.getLine() + 1))
            .orElse("");
    return "not valid YAML: "
        + (problem.length() > 200 ? problem.substring(0, 200) + "..." : problem)
        + opened
        + "; check the indentation and brackets, and quote text that has special characters";
  }

  private static SpecException refuse(String text, int offset, String cause, Problems problems)
      throws SpecException {
    int line = (int) text.chars().limit(offset).filter(c -> c == '\n').count();
    problems.add(line, offset - text.lastIndexOf('\n', offset - 1) - 1, cause);
    return problems.toException();
  }

  /** Stops before the composer recurses too deep or builds too much. */
  private static final class BoundedParser extends ParserImpl {
    Optional<Mark> reached = Optional.empty();
    boolean refused;
    private int depth;
    private int aliases;
    private int events;

    BoundedParser(LoadSettings settings, String text) {
      super(settings, new StreamReader(settings, text));
    }

    @Override
    public Event next() {
      Event event = super.next();
      reached = event.getStartMark();
      check(++events, MAX_EVENTS, "keys and values");
      switch (event.getEventId()) {
        case MappingStart:
        case SequenceStart:
          refuseTag(((CollectionStartEvent) event).getTag());
          check(++depth, MAX_DEPTH, "levels of nesting");
          break;
        case MappingEnd:
        case SequenceEnd:
          depth--;
          break;
        case Scalar:
          refuseTag(((ScalarEvent) event).getTag());
          break;
        case Alias:
          check(++aliases, MAX_ALIASES, "aliases");
          break;
        default:
          break;
      }
      return event;
    }

    private void check(int count, int limit, String what) {
      if (count > limit) {
        throw refusal("more than " + limit + " " + what + "; a spec needs fewer");
      }
    }

    /** A tag would swallow the text it is made of, and !!merge copies without bound. */
    private void refuseTag(Optional<String> tag) {
      if (tag.isPresent()) {
        throw refusal("a spec takes no YAML tags; quote text that starts with !");
      }
    }

    private YamlEngineException refusal(String reason) {
      refused = true;
      return new YamlEngineException(reason);
    }
  }
}
