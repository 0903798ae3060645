package dev.sidekey.cli;

import dev.sidekey.client.admin.Plan;
import dev.sidekey.format.Format;
import java.io.PrintWriter;

/** A plan as a repeatable script for the stock HBase shell, which needs nothing of Sidekey. */
final class ShellScript {
  /** Like apply, it shows the servers only whole files that they may read. */
  private static final String[] UPLOAD = {
    "sidekey_upload = lambda do |name, bytes|",
    "  path = org.apache.hadoop.fs.Path.new(name)",
    "  fs = path.getFileSystem(@hbase.configuration)",
    "  mode = lambda { |octal| org.apache.hadoop.fs.permission.FsPermission.new(octal) }",
    "  missing = [path]",
    "  missing.unshift(missing.first.getParent) until fs.exists(missing.first)",
    "  missing[1..-2].each { |dir| org.apache.hadoop.fs.FileSystem.mkdirs(fs, dir, mode.call('755')) }",
    "  unless fs.exists(path)",
    "    part = path.suffix('.' + java.util.UUID.randomUUID.toString)",
    "    out = org.apache.hadoop.fs.FileSystem.create(fs, part, mode.call('644'))",
    "    out.write(bytes)",
    "    out.close",
    "    raise 'Cannot write ' + name unless fs.rename(part, path)",
    "  end",
    "end"
  };

  private ShellScript() {}

  static void print(Plan plan, PrintWriter out) {
    String table = literal(plan.spec().table().getNameAsString());
    out.println("# Sidekey on " + table + ". Run it with: hbase shell -n FILE");
    for (String index : plan.drops()) {
      out.println("# " + literal(index) + " is only disabled. `sidekey apply` deletes its data.");
    }
    if (!plan.uploads().isEmpty()) {
      for (String line : UPLOAD) {
        out.println(line);
      }
    }
    if (plan.uploads().contains(plan.specFile())) {
      // The text itself, because the file's name is a digest of it.
      out.println("sidekey_spec = [");
      for (String line : plan.spec().text().split("(?<=\n)", -1)) {
        out.println("  " + literal(line) + ",");
      }
      out.println("].join");
      out.printf(
          "sidekey_upload.call(%s, sidekey_spec.to_java_bytes)%n", literal(plan.specFile().path()));
    }
    if (plan.uploads().contains(plan.jar())) {
      out.printf(
          "sidekey_jar = java.nio.file.Files.readAllBytes(java.io.File.new(%s).toPath); nil%n",
          literal(plan.localJar().toAbsolutePath().normalize().toString()));
      out.printf(
          "raise 'The jar has changed since this plan was made' unless"
              + " java.security.MessageDigest.getInstance('SHA-256').digest(sidekey_jar)"
              + ".to_a.pack('c*').unpack('H*').first == %s%n",
          literal(plan.jar().digest()));
      out.printf("sidekey_upload.call(%s, sidekey_jar)%n", literal(plan.jar().path()));
    }
    if (!plan.alters()) {
      out.println("# The table needs no alter.");
      return;
    }
    out.println("# The shell sets no class twice, so the same alter unsets any earlier attribute.");
    out.printf(
        "sidekey_unset = get_table(%s).table.getDescriptor.getValues.select { |key, value|"
            + " key.toString =~ /\\Acoprocessor\\$/i && value.toString.include?('%s') }"
            + ".map { |key, _| { METHOD => 'table_att_unset', NAME => key.toString } }%n",
        table, Format.OBSERVER_CLASS);
    out.printf(
        "alter %s, *sidekey_unset, { METHOD => 'table_att', 'coprocessor' => %s }%n",
        table, literal(plan.attribute()));
  }

  /** A Ruby string on one line of ASCII, in which nothing is interpolated. */
  static String literal(String text) {
    StringBuilder literal = new StringBuilder("\"");
    for (int c : text.codePoints().toArray()) {
      if (c == '"' || c == '\\' || c == '#') {
        literal.append('\\').append((char) c);
      } else if (c == '\n') {
        literal.append("\\n");
      } else if (c < ' ' || c > '~') {
        literal.append(String.format("\\u{%X}", c));
      } else {
        literal.append((char) c);
      }
    }
    return literal.append('"').toString();
  }
}
