<!-- Nextflow's engine as its makers published it for Maven, so that the tests need no installer. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId>
  <artifactId>nextflow-engine</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>25.04.4</version>
      <exclusions>
        <!-- Not published, and used only by a plugin. -->
        <exclusion><groupId>io.seqera</groupId><artifactId>lib-trace</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- The strict parser was published for this patch release only. -->
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nf-lang</artifactId>
      <version>25.04.0</version>
    </dependency>
  </dependencies>
</project>
