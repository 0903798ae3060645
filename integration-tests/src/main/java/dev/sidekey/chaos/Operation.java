package dev.sidekey.chaos;

import java.util.Map;
import org.apache.hadoop.hbase.client.Row;

/** A call to HBase, and the values that it gives its row if it happens. */
record Operation(String kind, Row action, int row, long rank, Map<Column, Long> values) {}
