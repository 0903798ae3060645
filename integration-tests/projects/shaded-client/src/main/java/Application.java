import com.google.protobuf.ByteString;
import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.Query;
import dev.sidekey.client.Rows;
import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.client.admin.Installer;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecReader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Arguments: JAR_FILE SPEC_FILE DIRECTORY_URI CONDITION. The shaded client has no HDFS client, so
 * the directory is a local one. It uses its own YAML and protobuf libraries on the way, which would
 * fail here or in Sidekey if the versions met.
 */
public final class Application {
  public static void main(String[] arguments) throws Exception {
    Spec spec = SpecReader.read(arguments[1], Files.readAllBytes(Paths.get(arguments[1])));
    Object yaml = new Load(LoadSettings.builder().build()).loadFromString(spec.text());
    TableName name = TableName.valueOf((String) ((Map<?, ?>) yaml).get("table"));

    try (Connection connection = ConnectionFactory.createConnection()) {
      Installer installer = new Installer(connection);
      installer.apply(installer.plan(spec, Paths.get(arguments[0]), arguments[2], null));
      new IndexAdmin(connection).awaitReady(name, Duration.ofMinutes(2));

      try (IndexedTable table = IndexedTable.open(connection, name);
          Rows rows = table.query(Query.where(arguments[3]))) {
        rows.forEach(row -> System.out.println(ByteString.copyFrom(row.key()).toStringUtf8()));
      }
    }
  }
}
