package dev.sidekey.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The model's fields, read from a row without Sidekey's code. A value is a Long, or a String with
 * one character for each byte.
 */
enum ModelField {
  A("d", "a", "d:a"),
  B("e", "b", "{column: e:b, type: bytes}"),
  C("d", "c", "{column: d:c, type: bytes}"),
  N("d", "n", "{column: d:n, type: long, stored: binary}"),
  LIST("d", "l", "{column: d:l, type: bytes, split: ','}"),
  EXPIRING("t", "x", "{column: t:x, type: bytes}"),
  TAG("g", null, "{family: g, values: true, value_type: bytes}"),
  MARK("g", null, "{family: g, prefix: p}"),
  SECOND_BYTE(null, null, "{row_key: {offset: 1, length: 1}, type: bytes}");

  final String family;
  final String qualifier;
  final String yaml;

  ModelField(String family, String qualifier, String yaml) {
    this.family = family;
    this.qualifier = qualifier;
    this.yaml = yaml;
  }

  static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  /** Whether the field's values come from this cell. Any cell keeps a row key in being. */
  boolean reads(Cell cell) {
    return family == null
        || (CellUtil.matchingFamily(cell, bytes(family))
            && (qualifier == null || CellUtil.matchingQualifier(cell, bytes(qualifier))));
  }

  List<Object> values(Result row) {
    return keyParts(row).stream().map(parts -> parts.get(0)).toList();
  }

  /** For each of the row's values, what it adds to a key. */
  List<List<Object>> keyParts(Result row) {
    List<List<Object>> parts = new ArrayList<>();
    if (this == SECOND_BYTE) {
      String key = text(row.getRow());
      return key.length() < 2 ? parts : List.of(List.of(key.substring(1, 2)));
    }
    for (Cell cell : row.rawCells()) {
      if (reads(cell)) {
        String name = text(CellUtil.cloneQualifier(cell));
        byte[] value = CellUtil.cloneValue(cell);
        parts.addAll(
            switch (this) {
              case A ->
                  Arrays.equals(value, Bytes.toBytes(Bytes.toString(value)))
                      ? List.of(List.of(text(value)))
                      : List.of();
              case N -> List.of(List.of(Bytes.toLong(value)));
              case LIST ->
                  Arrays.stream(text(value).split(",", -1))
                      .filter(item -> !item.isEmpty())
                      .map(List::<Object>of)
                      .toList();
              case TAG -> List.of(List.of(name, text(value)));
              case MARK -> name.startsWith("p") ? List.of(List.of(name)) : List.of();
              default -> List.of(List.of(text(value)));
            });
      }
    }
    return parts;
  }
}
