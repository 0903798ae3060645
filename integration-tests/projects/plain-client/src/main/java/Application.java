import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexAdmin;
import java.time.Duration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Arguments: TABLE JAR_URI SPEC_URI CONDITION. hbase-client brings no HDFS client, so this names
 * files that are there already.
 */
public final class Application {
  public static void main(String[] arguments) throws Exception {
    TableName name = TableName.valueOf(arguments[0]);
    try (Connection connection = ConnectionFactory.createConnection();
        Admin admin = connection.getAdmin()) {
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(admin.getDescriptor(name))
              .setCoprocessor(
                  CoprocessorDescriptorBuilder.newBuilder("dev.sidekey.coprocessor.IndexObserver")
                      .setJarPath(arguments[1])
                      .setProperty("spec", arguments[2])
                      .build())
              .build());
      new IndexAdmin(connection).awaitReady(name, Duration.ofMinutes(2));

      try (IndexedTable table = IndexedTable.open(connection, name);
          Rows rows = table.query(Query.where(arguments[3]))) {
        rows.forEach(row -> System.out.println(Bytes.toString(row.key())));
      }
    }
  }
}
