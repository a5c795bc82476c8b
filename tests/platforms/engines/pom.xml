<!-- Nextflow's engine as its makers published it for Maven, so that the tests need no installer. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId>
  <artifactId>nextflow-engine</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <!-- The Groovy that this release names cannot read Java 25's classes. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.groovy</groupId>
        <artifactId>groovy-bom</artifactId>
        <version>4.0.33</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>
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
