<?xml version="1.0" encoding="UTF-8"?>
<!--
  For the clusters that HBase's own tests start; see ClientTestsIT. They stay on loopback and wait
  less. Each setting is final because hbase-default.xml is read later. A test can still change it.
-->
<configuration>
  <property name="hbase.coprocessor.master.classes" value="dev.sidekey.stock.IndexEveryTable" final="true"/>
  <property name="hbase.zookeeper.quorum" value="127.0.0.1" final="true"/>
  <property name="hbase.master.hostname" value="localhost" final="true"/>
  <property name="hbase.master.ipc.address" value="127.0.0.1" final="true"/>
  <property name="hbase.unsafe.regionserver.hostname" value="localhost" final="true"/>
  <property name="hbase.regionserver.ipc.address" value="127.0.0.1" final="true"/>
  <property name="hbase.client.pause" value="20" final="true"/>
  <property name="hbase.client.retries.number" value="25" final="true"/>
  <property name="hbase.regionserver.msginterval" value="200" final="true"/>
  <property name="hbase.server.thread.wakefrequency" value="1000" final="true"/>
  <property name="hbase.master.wait.on.regionservers.interval" value="100" final="true"/>
  <property name="hbase.assignment.dispatch.wait.msec" value="5" final="true"/>
  <property name="hbase.procedure.remote.dispatcher.delay.msec" value="5" final="true"/>
  <property name="hbase.table.sanity.checks" value="false" final="true"/>
  <property name="dfs.client.block.write.locateFollowingBlock.initial.delay.ms" value="10" final="true"/>
  <property name="dfs.client.block.write.locateFollowingBlock.retries" value="11" final="true"/>
</configuration>
