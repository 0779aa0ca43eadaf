<algorithm name="cnn" about="Data-parallel training of a convolutional network, on GPUs or else on cores">
  <param name="model" default="resnet50" choices="resnet50 vgg16"/>

  <!-- Forwards, for one image of 224 x 224. A residual block is one row. -->
  <table name="layers" columns="flop weights outputs" when="model == resnet50">
    <row name="conv1" flop="236027904" weights="9536" outputs="802816"/>
    <row name="layer1.0" flop="462422016" weights="75008" outputs="2007040"/>
    <row name="layer1.1" flop="436731904" weights="70400" outputs="1204224"/>
    <row name="layer1.2" flop="436731904" weights="70400" outputs="1204224"/>
    <row name="layer2.0" flop="745013248" weights="379392" outputs="1304576"/>
    <row name="layer2.1" flop="436731904" weights="280064" outputs="602112"/>
    <row name="layer2.2" flop="436731904" weights="280064" outputs="602112"/>
    <row name="layer2.3" flop="436731904" weights="280064" outputs="602112"/>
    <row name="layer3.0" flop="745013248" weights="1512448" outputs="652288"/>
    <row name="layer3.1" flop="436731904" weights="1117184" outputs="301056"/>
    <row name="layer3.2" flop="436731904" weights="1117184" outputs="301056"/>
    <row name="layer3.3" flop="436731904" weights="1117184" outputs="301056"/>
    <row name="layer3.4" flop="436731904" weights="1117184" outputs="301056"/>
    <row name="layer3.5" flop="436731904" weights="1117184" outputs="301056"/>
    <row name="layer4.0" flop="745013248" weights="6039552" outputs="326144"/>
    <row name="layer4.1" flop="436731904" weights="4462592" outputs="150528"/>
    <row name="layer4.2" flop="436731904" weights="4462592" outputs="150528"/>
    <row name="fc" flop="4096000" weights="2049000" outputs="1000"/>
  </table>
  <table name="layers" columns="flop weights outputs" when="model == vgg16">
    <row name="conv1_1" flop="173408256" weights="1792" outputs="3211264"/>
    <row name="conv1_2" flop="3699376128" weights="36928" outputs="3211264"/>
    <row name="conv2_1" flop="1849688064" weights="73856" outputs="1605632"/>
    <row name="conv2_2" flop="3699376128" weights="147584" outputs="1605632"/>
    <row name="conv3_1" flop="1849688064" weights="295168" outputs="802816"/>
    <row name="conv3_2" flop="3699376128" weights="590080" outputs="802816"/>
    <row name="conv3_3" flop="3699376128" weights="590080" outputs="802816"/>
    <row name="conv4_1" flop="1849688064" weights="1180160" outputs="401408"/>
    <row name="conv4_2" flop="3699376128" weights="2359808" outputs="401408"/>
    <row name="conv4_3" flop="3699376128" weights="2359808" outputs="401408"/>
    <row name="conv5_1" flop="924844032" weights="2359808" outputs="100352"/>
    <row name="conv5_2" flop="924844032" weights="2359808" outputs="100352"/>
    <row name="conv5_3" flop="924844032" weights="2359808" outputs="100352"/>
    <row name="fc6" flop="205520896" weights="102764544" outputs="4096"/>
    <row name="fc7" flop="33554432" weights="16781312" outputs="4096"/>
    <row name="fc8" flop="8192000" weights="4097000" outputs="1000"/>
  </table>

  <param name="batch" default="128" type="whole" min="1" about="Images in a step, for each process"/>
  <param name="images" default="1281167" ranged="false" type="whole" min="1" about="In an epoch; the default is ImageNet's"/>
  <param name="epochs" default="90" ranged="false" type="whole" min="1"/>
  <param name="precision" default="half" choices="half bf16 tf32 float" about="Of the activations and products; cores compute in float"/>
  <param name="bucket" default="25MiB" min="1MiB" about="Gradients are reduced when so many are ready"/>
  <param name="largest_batch" default="65536" ranged="false" type="whole" min="1" about="Over all processes, at which the training still converges"/>
  <let name="global_batch" value="batch * procs" max="largest_batch" about="lower batch or -n, or raise largest_batch"/>
  <param name="steps" default="epochs * ceil_div(images, global_batch)" ranged="false" type="whole" min="1" about="Set it to time fewer"/>

  <param name="conv_efficiency" default="0.6" min="0.1" max="0.95" fit="1.3" about="Share of the peak rate that convolutions reach"/>
  <param name="output_passes" default="14" min="4" max="150" fit="1.8" about="How often a step reads or writes each output, for norms and activations"/>
  <param name="step_time" default="3ms" min="0.1ms" max="100ms" fit="2" about="The host's, in each step"/>
  <param name="epoch_time" default="3s" min="0.1s" max="100s" fit="2.5" about="After each whole epoch, to validate, save and restart the loaders"/>
  <param name="jitter" default="0.02" max="0.3" fit="2.5" about="Relative standard deviation of a node's step; all wait for the slowest"/>
  <param name="overlap" default="0.7" min="0.02" max="1" fit="1.8" about="Share of the gradients that are reduced during the backward pass"/>

  <sum name="all_flop" table="layers" value="flop"/>
  <sum name="all_weights" table="layers" value="weights"/>
  <sum name="all_outputs" table="layers" value="outputs"/>
  <let name="image_flop" value="all_flop()"/>
  <let name="weight_count" value="all_weights()"/>
  <let name="output_count" value="all_outputs()"/>
  <let name="item" value="precision le bf16 ? 2B : 4B"/>
  <let name="pace" value="1 + jitter * log2(procs) / 2"/>

  <!-- Buckets fill from the last layer down, and a layer is never split. -->
  <function name="bucket_of" args="through" value="div(4B * (weight_count - through), bucket)"/>
  <sum name="flop_in" table="layers" args="b" value="bucket_of(weights.total) == b ? flop : 0"/>
  <sum name="weights_in" table="layers" args="b" value="bucket_of(weights.total) == b ? weights : 0"/>
  <sum name="outputs_in" table="layers" args="b" value="bucket_of(weights.total) == b ? outputs : 0"/>
  <let name="buckets" value="bucket_of(0) + 1"/>

  <report>
    <figure name="images_per_s" about="Images a second" value="1.0 * steps * global_batch * 1s / time"/>
    <figure name="peak_percent" about="Share of peak, %" type="precision" value="300.0 * steps * global_batch * image_flop / (time * peak)"/>
  </report>

  <procedure name="pass" args="work results">
    <compute name="convolutions" type="precision" count="pace * batch * work / conv_efficiency"/>
    <compute name="elementwise" bytes="pace * batch * results * item * output_passes / 3"/>
  </procedure>

  <process needs="gpu cpu" threads="memory" state="8B * weight_count">
    <data name="weights, gradients and momentum" type="float" count="3 * weight_count"/>
    <data name="activations" size="2 * item * batch * output_count"/>
    <repeat times="steps" merged="true">
      <call procedure="pass" name="forward" work="image_flop" results="output_count"/>
      <!-- A message to itself tells the reducing branch that a bucket is ready. -->
      <parallel>
        <repeat times="buckets" index="b">
          <call procedure="pass" name="backward" work="2 * flop_in(b)" results="2 * outputs_in(b)"/>
          <send name="bucket ready" to="rank"/>
        </repeat>
        <repeat times="buckets" index="b">
          <receive name="next bucket" from="rank"/>
          <let name="ready" value="weights_in(b)"/>
          <if test="ready gt 0"><allreduce name="reduce bucket" size="4B * overlap * ready"/></if>
        </repeat>
      </parallel>
      <if test="overlap lt 1"><allreduce name="reduce the rest" size="4B * (1 - overlap) * weight_count"/></if>
      <compute name="update" bytes="20B * weight_count"/>
      <sleep name="between steps" time="step_time"/>
    </repeat>
    <sleep name="between epochs" time="div(steps, ceil_div(images, global_batch)) * epoch_time"/>
  </process>
</algorithm>
