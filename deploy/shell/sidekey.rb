# Sidekey's commands for the HBase shell. In the shell:
#   load '/path/to/sidekey.rb'
#   help 'sidekey'

require 'java'

# The jars are in ../lib in a release, and in the modules' target directories in a checkout.
home = File.dirname(File.dirname(File.realpath(__FILE__)))
%w[index-spec client deploy].each do |name|
  directory = [File.join(home, 'lib'), File.join(home, '..', name, 'target')].find do |candidate|
    File.directory?(candidate)
  end
  jar = directory && Dir.entries(directory).grep(/\Asidekey-#{name}-[\d.]+(-SNAPSHOT)?\.jar\z/).max
  raise "Found no sidekey-#{name} jar near #{home}; in a checkout, run mvn package" unless jar

  require File.expand_path(jar, directory)
end

module Shell
  module Commands
    # The work is done in Java, by the code that the sidekey command uses.
    class SidekeyCommand < Command
      private

      def sidekey
        # No release of the shell offers its connection.
        connection = admin.instance_variable_get(:@connection)
        $stdout.flush
        yield Java::DevSidekeyCli::ShellCommands.new(connection, java.lang.System.out)
        nil
      rescue java.io.IOException, java.io.UncheckedIOException, java.lang.IllegalArgumentException => e
        raise Java::DevSidekeyCli::ShellCommands.describe(e)
      end
    end

    class SidekeyList < SidekeyCommand
      def help
        <<-HELP
Shows the state of each index of a table, or of every table that has Sidekey.

  hbase> sidekey_list
  hbase> sidekey_list 'shop:orders'
        HELP
      end

      def command(table = nil)
        sidekey { |commands| commands.list(table) }
      end
    end

    class SidekeyQuery < SidekeyCommand
      def help
        <<-HELP
Prints the rows that match a condition. The options are those of `sidekey query`:
SELECT, ORDER_BY, LIMIT, AFTER, COUNT, INDEX, EXPLAIN, ALLOW_SCAN and ALLOW_LAG.

  hbase> sidekey_query 'shop:orders', "merchant = 'm42'"
  hbase> sidekey_query 'shop:orders', "merchant = 'm42'", 'SELECT' => ['amount', 'status'],
           'ORDER_BY' => 'created desc', 'LIMIT' => 10
        HELP
      end

      def command(table, condition, options = {})
        texts = java.util.HashMap.new
        options.each { |name, value| texts.put(name.to_s.upcase, Array(value).join(',')) }
        sidekey { |commands| commands.query(table, condition, texts) }
      end
    end

    class SidekeyEnable < SidekeyCommand
      def help
        <<-HELP
Lets a disabled index catch up, in the background. sidekey_list shows how far it is.

  hbase> sidekey_enable 'shop:orders', 'by_merchant'
        HELP
      end

      def command(table, index)
        sidekey { |commands| commands.enable(table, index) }
      end
    end

    class SidekeyDisable < SidekeyCommand
      def help
        <<-HELP
Stops reading and maintaining an index.

  hbase> sidekey_disable 'shop:orders', 'by_merchant'
        HELP
      end

      def command(table, index)
        sidekey { |commands| commands.disable(table, index) }
      end
    end
  end
end

# The shell has exported its own commands by now, so these become methods that every object has.
shell = TOPLEVEL_BINDING.eval('@shell')
names = %w[sidekey_list sidekey_query sidekey_enable sidekey_disable]
::Shell.command_groups['sidekey'] = { commands: names, command_names: names, full_name: 'SIDEKEY INDEXES' }
names.each do |name|
  ::Shell.commands[name] = ::Shell::Commands.const_get(name.split('_').map(&:capitalize).join)
  Object.send(:define_method, name) { |*args| shell.command(name, *args) }
  Object.send(:private, name)
end
