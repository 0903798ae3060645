package dev.sidekey.bench;

import dev.sidekey.bench.Results.Sample;
import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** Times each kind of index from the command that asks for it until it can be queried. */
final class Builds {
  private final Servers servers;
  private final Progress progress;
  private final Results results;
  private final Workload workload = new Workload(0);
  private final Round load;

  Builds(Servers servers, Progress progress, Results results, int rows) {
    this.servers = servers;
    this.progress = progress;
    this.results = results;
    load = workload.growTo(rows);
  }

  void run(List<Entrant> entrants) throws Exception {
    PlainHBase plain = null;
    Phoenix phoenix = null;
    for (Entrant entrant : entrants) {
      if (entrant.isPhoenix()) {
        phoenix = phoenix != null ? phoenix : loaded(new Phoenix(servers.cluster(), name("SQL")));
        long start = System.nanoTime();
        finish(entrant, start, entrant.index(phoenix));
      } else {
        plain = plain != null ? plain : loaded(new PlainHBase(servers.cluster(), name("PLAIN")));
        long start = System.nanoTime();
        finish(entrant, start, entrant.index(servers.cluster(), plain));
      }
    }
  }

  private static TableName name(String stem) {
    return TableName.valueOf("BUILD_" + stem);
  }

  private <T extends Contestant> T loaded(T table) throws Exception {
    progress.say("loading %,d rows into %s".formatted(workload.size(), table.tables()));
    servers.spread(table.tables());
    load.run(table);
    servers.compact(table.tables());
    return table;
  }

  private void finish(Entrant entrant, long start, Contestant built) throws Exception {
    double seconds = (System.nanoTime() - start) / 1e9;
    results.add(Measure.BUILD, entrant, Sample.of(seconds));
    progress.say("build " + entrant + " " + Figures.number(seconds));
    try (built) {
      workload.checkAnswers(built);
      built.dropIndexes();
    }
  }
}
