<!-- Written by `make generate` from the stages' options. Do not edit. -->
<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@IMAGE_PREFIX@">localhost/copystep</token>
    <token name="@IMAGE_TAG@">0.1.0</token>
    <xml name="builds">
        <option value="hg19">hg19</option>
        <option value="hg38">hg38</option>
        <option value="t2t">t2t</option>
    </xml>
    <xml name="build_branches">
        <when value="hg19" />
        <when value="hg38" />
        <when value="t2t" />
    </xml>
</macros>
