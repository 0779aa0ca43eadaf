<algorithm name="transformer" about="A training step of a transformer on GPUs">
  <!-- The model; by default GPT-3 with 6.7 billion weights. Sizes that only repeat others, or that
       only multiply a measured cost, are not ranged. -->
  <param name="layers" default="32" type="whole" min="1"/>
  <param name="hidden" default="4096" type="whole" min="1"/>
  <param name="gated" default="0" ranged="false" type="flag" about="A layer as in Llama, with three feed-forward matrices; else as in GPT, with two"/>
  <param name="ffn" default="4 * hidden" ranged="false" type="whole" min="1" about="Width of the feed-forward block"/>
  <param name="heads" default="ceil_div(hidden, 128)" ranged="false" type="whole" min="1"/>
  <param name="kv_heads" default="heads" ranged="false" type="whole" min="1" max="heads" about="Heads of keys and values"/>
  <param name="head_dim" default="hidden / heads" min="1"/>
  <param name="attention_weights" default="2.0 * hidden * head_dim * (heads + kv_heads)" ranged="false" min="1" about="Of a layer; latent attention has fewer"/>
  <param name="vocab" default="50257" ranged="false" type="whole" min="1"/>
  <param name="tied" default="not gated" ranged="false" type="flag" about="The output shares the embedding's weights"/>
  <param name="experts" default="0" type="whole" min="0" about="Routed experts of a layer; 0 for a dense model"/>
  <param name="active_experts" default="min(experts, 2)" ranged="false" type="whole" min="min(experts, 1)" max="experts" about="That each token is sent to"/>
  <param name="expert_ffn" default="experts ? ffn : 0" ranged="false" type="whole" min="min(experts, 1)" about="Width of an expert"/>
  <param name="shared_ffn" default="0" ranged="false" type="whole" min="0" about="Width of the experts that every token passes, together"/>
  <param name="dense_layers" default="0" ranged="false" type="whole" min="0" max="layers" about="Layers without experts, in a model that has some"/>

  <!-- The job -->
  <param name="seq" default="4096" type="whole" min="1" about="Tokens in a sequence"/>
  <param name="global_batch" default="1024" ranged="false" type="whole" min="1" about="Sequences in a step"/>
  <param name="steps" default="1" ranged="false" type="whole" min="1"/>
  <param name="precision" default="bf16" choices="bf16 half fp8" about="Of the layers' matrix products; all else is in 16 bits"/>
  <param name="flash" default="2" ranged="false" type="whole" min="0" max="3" about="The version of FlashAttention; 0 stores the scores"/>
  <param name="fused" default="0" ranged="false" type="flag" about="Fused kernels keep fewer of a gated layer's activations, as in Transformer Engine"/>

  <!-- The layout. Degrees are not ranged either: the interval allows for the links that they use. -->
  <let name="gpus" value="cores / threads"/>
  <param name="tp" default="fastest()" ranged="false" type="whole" min="1" divides="gcd(gpus, heads)" up_to="16" about="GPUs that split each layer"/>
  <param name="pp" default="fastest()" ranged="false" type="whole" min="1" divides="div(gpus, tp)" up_to="layers" about="Stages of the pipeline"/>
  <let name="left_over" value="gpus % (tp * pp)" max="0" about="tp times pp must divide -n"/>
  <let name="dp" value="div(gpus, tp * pp)" max="global_batch" about="each replica needs a sequence: raise global_batch, tp or pp"/>
  <param name="ep" default="fastest()" ranged="false" type="whole" min="1" divides="gcd(dp, max(experts, 1))" about="Replicas that split the experts"/>
  <let name="uneven_experts" value="gcd(dp, max(experts, 1)) % ep" max="0" about="ep must divide the experts, and -n / (tp * pp)"/>
  <param name="micro_batch" default="fastest()" type="whole" min="1" divides="ceil_div(global_batch, dp)" up_to="ceil_div(65536, seq)" about="Sequences in a microbatch"/>
  <let name="microbatches" value="ceil_div(global_batch, dp * micro_batch)"/>
  <param name="interleave" default="fastest()" ranged="false" with="tp pp micro_batch" type="whole" min="1" divides="pp gt 1 and microbatches % pp == 0 ? ceil_div(layers, pp) : 1" up_to="8" about="Chunks of layers on each stage; 1 is plain 1F1B"/>
  <param name="zero" default="fastest()" with="tp pp micro_batch" type="whole" min="0" max="3" divides="pp == 1 and dp gt 1 ? 3 : 1" about="What replicas shard: 1 the optimizer, 2 also gradients, 3 also weights"/>
  <param name="recompute" default="fastest()" with="tp pp micro_batch" choices="none full selective" up_to="flash ? full : selective" about="What the backward pass computes again: nothing, each layer, or the attention scores"/>
  <param name="sequence_parallel" default="1" type="flag" about="tp also splits the norms and residuals"/>

  <!-- The software -->
  <include file="products.xml"/>
  <param name="flash_efficiency" default="0.33" min="0.1" max="0.6" fit="1.4" about="Share of the peak rate that FlashAttention 1 reaches on wide heads"/>
  <param name="flash_speedup" default="2" min="1" max="3" fit="1.5" about="Of version 2 over version 1; version 3 gains 1.75 times more"/>
  <param name="softmax_flop" default="32" min="8" max="400" fit="2" about="What each score takes beside its two products, in flop at their rate"/>
  <param name="score_traffic" default="15B" min="4B" max="40B" fit="1.12" about="Of each stored score, forwards: mask, softmax and dropout"/>
  <param name="activation_passes" default="1" min="0.5" max="4" fit="1.4" about="Traffic of norms, residuals and activations, over that of one kernel for each"/>
  <param name="logit_traffic" default="30B" min="8B" max="120B" fit="1.8" about="Of each logit, in the loss and its gradient"/>
  <param name="gradient_traffic" default="5B" min="1B" max="14B" fit="1.6" about="Of each weight in each microbatch, to add up its gradient"/>
  <param name="shard_traffic" default="35B" min="6B" max="100B" fit="1.8" about="The same with sharded gradients, which are also cast and copied"/>
  <param name="optimizer_traffic" default="45B" min="28B" max="150B" fit="1.5" about="Of each weight in a step: clipping and Adam"/>
  <param name="host_time" default="0.7ms" min="0.05ms" max="3ms" fit="1.5" about="The host's, to issue a layer's forward pass; backwards twice that"/>
  <param name="peer_time" default="20us" min="1us" max="200us" fit="2.5" about="What each further GPU of tp adds to that"/>
  <param name="host_exposed" default="0.1" max="0.6" fit="2.5" about="Share of the host's time for which even a busy GPU waits"/>
  <param name="step_time" default="10ms" min="0.5ms" max="200ms" fit="3" about="For loading and logging, once a step"/>
  <param name="gpu_spread" default="0.015" max="0.08" fit="1.8" about="Relative standard deviation of the GPUs' speeds; all wait for the slowest"/>

  <!-- One layer on one GPU, for a microbatch. Dense layers and those with experts are averaged. -->
  <let name="rows" value="1.0 * seq * micro_batch"/>
  <let name="own_rows" value="sequence_parallel ? rows / tp : rows"/>
  <let name="routed" value="experts ? 1 - dense_layers / layers : 0" about="Share of the layers"/>
  <let name="dense_ffn" value="(1 - routed) * ffn + routed * shared_ffn"/>
  <let name="active_ffn" value="dense_ffn + routed * active_experts * expert_ffn"/>
  <let name="dense_weights" value="attention_weights + (2 + gated) * dense_ffn * hidden + routed * hidden * experts"/>
  <let name="expert_weights" value="routed * (2 + gated) * hidden * expert_ffn * experts"/>
  <let name="own_weights" value="(dense_weights + expert_weights / ep) / tp"/>
  <let name="embedding" value="1.0 * vocab * hidden / tp"/>
  <let name="q_width" value="heads * head_dim / tp"/>
  <let name="qkv_width" value="(heads + 2 * kv_heads) * head_dim / tp"/>
  <let name="scores" value="rows * seq * heads / tp"/>
  <let name="own_experts" value="routed * experts / ep"/>
  <let name="expert_rows" value="rows * active_experts * ep / max(experts, 1)"/>
  <let name="pace" value="1 + gpu_spread * sqrt(2 * log(gpus))"/>

  <!-- Backwards, a matrix takes one product for its input's gradient and one for its own. -->
  <function name="matrix_flop" args="back m n k" value="n * k == 0 ? 0 : back ? product_flop(m, k, n) + product_flop(n, k, m) : product_flop(m, n, k)"/>
  <function name="block_flop" args="back m width" value="matrix_flop(back, m, (1 + gated) * width / tp, hidden) + matrix_flop(back, m, hidden, width / tp)"/>
  <function name="layer_flop" args="back" value="matrix_flop(back, rows, max(attention_weights / (tp * hidden) - q_width, 1), hidden) + matrix_flop(back, rows, hidden, q_width) + block_flop(back, rows, dense_ffn) + own_experts * block_flop(back, expert_rows, expert_ffn)"/>
  <let name="forward_flop" value="layer_flop(0)"/>
  <let name="backward_flop" value="layer_flop(1)"/>
  <let name="head_flop" value="matrix_flop(0, rows, vocab / tp, hidden) + matrix_flop(1, rows, vocab / tp, hidden)"/>

  <!-- FlashAttention skips the masked half. Its versions' speed-ups are those that its makers report. -->
  <let name="flash_rate" value="min(matmul_efficiency, flash_efficiency * (flash lt 2 ? 1 : flash_speedup * (flash == 3 ? 1.75 : 1)))"/>
  <let name="attention_flop" value="flash ? scores * (2 * head_dim + softmax_flop) / flash_rate : 4 * scores * head_dim / matmul_efficiency"/>
  <let name="stream_bytes" value="activation_passes * (22B * own_rows * hidden + rows * (4B * (1 + gated) * active_ffn / tp + 8B * q_width) + 8B * routed * active_experts * own_rows * hidden)"/>
  <let name="weight_traffic" value="zero ge 2 and dp gt 1 ? shard_traffic : gradient_traffic"/>
  <let name="again" value="recompute == full"/>
  <let name="attention_again" value="again or (recompute == selective and not flash)"/>
  <let name="layer_host_time" value="host_time * (1 + routed) + peer_time * (tp - 1)"/>

  <!-- Memory. Without fused kernels a gated layer also keeps its norms' and gates' intermediates. -->
  <let name="chunk_layers" value="ceil_div(layers, pp * interleave)"/>
  <let name="unfused" value="gated and not fused"/>
  <let name="layer_bytes" value="(flash ? 8B : 10B) * own_rows * hidden + rows * (2B * (q_width + qkv_width) + (4B + 2B * gated) * active_ffn / tp) + 4B * routed * active_experts * own_rows * hidden + unfused * (12B * own_rows * hidden + 8B * rows * active_ffn / tp)"/>
  <let name="score_bytes" value="flash ? 0B : 5B * scores"/>
  <let name="kept_bytes" value="again ? 2B * own_rows * hidden : layer_bytes + (recompute == none) * score_bytes"/>
  <let name="work_bytes" value="again * layer_bytes + (recompute != none) * score_bytes + (zero == 3) * 4B * own_weights"/>
  <let name="gathered_bytes" value="(sequence_parallel and tp gt 1) * 20B * rows * hidden"/>
  <function name="state_bytes" args="sharers" value="2B / (zero ge 3 ? sharers : 1) + 4B / (zero ge 2 ? sharers : 1) + 12B / (zero ge 1 ? sharers : 1)"/>
  <let name="fragmentation" value="1.08"/>

  <!-- A search first simulates a few replicas. Their collectives are repeated to stand for all. -->
  <let name="replicas" value="div(procs, tp * pp)"/>
  <function name="rounds_for" args="all some" value="some gt 1 ? round((all - 1) / (some - 1)) : 0"/>
  <let name="data_rounds" value="rounds_for(dp, replicas)"/>
  <let name="expert_rounds" value="experts ? rounds_for(dp / ep, replicas / ep) : 0"/>

  <report>
    <param name="tokens" default="1e12" min="1" about="To train on, for the days and the cost"/>
    <let name="output_weights" value="1.0 * vocab * hidden"/>
    <let name="token_flop" value="6 * (layers * (dense_weights + expert_weights * active_experts / max(experts, 1)) + output_weights) + 12.0 * layers * seq * heads * head_dim"/>
    <let name="tokens_done" value="1.0 * steps * global_batch * seq"/>
    <figure name="weights" about="Weights" value="layers * (dense_weights + expert_weights) + (2 - tied) * output_weights"/>
    <figure name="tokens_per_s" about="Tokens a second" value="tokens_done * 1s / time"/>
    <figure name="peak_percent" about="Share of peak (MFU), %" type="precision" value="100 * tokens_done * token_flop / (time * peak)"/>
    <figure name="days" about="Days for all tokens" value="time * tokens / tokens_done / 1d"/>
    <figure name="gpu_hours" about="GPU-hours for all tokens" value="gpus * time * tokens / tokens_done / 1h"/>
    <figure name="total_cost" about="Cost of all tokens" value="cost * tokens / tokens_done"/>
  </report>

  <procedure name="gather" args="dense sparse">
    <repeat times="data_rounds" merged="true"><allgather name="gather weights" group="data" size="2B * dense / dp"/></repeat>
    <repeat times="expert_rounds" merged="true"><allgather name="gather experts" group="twins" size="2B * sparse / dp"/></repeat>
  </procedure>

  <procedure name="scatter" args="dense sparse">
    <repeat times="data_rounds" merged="true"><reducescatter name="reduce gradients" group="data" size="2B * dense / dp"/></repeat>
    <repeat times="expert_rounds" merged="true"><reducescatter name="reduce experts" group="twins" size="2B * sparse / dp"/></repeat>
  </procedure>

  <!-- So many layers forwards (fore is 1), backwards (back is 1), or both. -->
  <procedure name="passes" args="count fore back">
    <let name="forwards" value="fore + back * again"/>
    <let name="attentions" value="fore + back * (attention_again + (flash ? 2.5 : 1.7))"/>
    <repeat times="count" merged="true">
      <parallel>
        <sleep name="host" time="(forwards + 2 * back) * layer_host_time"/>
        <if test="zero ge 2 and dp gt 1">
          <repeat times="(zero == 3) * (fore + back)" merged="true">
            <call procedure="gather" dense="dense_weights / tp" sparse="expert_weights / tp"/>
          </repeat>
          <if test="back"><call procedure="scatter" dense="dense_weights / tp" sparse="expert_weights / tp"/></if>
        </if>
        <sequence>
          <compute name="launches" time="(fore + 2 * back) * (14 * launch_time + host_exposed * host_time)"/>
          <compute name="products" type="precision" count="pace * (forwards * forward_flop + back * backward_flop)" bytes="experts ? 2B * (forwards + 2 * back) * own_weights : 0B"/>
          <compute name="attention" type="bf16" count="pace * attentions * attention_flop"/>
          <compute name="elementwise" bytes="pace * ((forwards + 1.5 * back) * stream_bytes + (flash ? 0B : attentions * scores * score_traffic) + back * own_weights * weight_traffic)"/>
          <repeat times="2 * (forwards + back)" merged="true">
            <if test="sequence_parallel">
              <!-- A reduce-scatter takes as long as the all-gather that undoes it. -->
              <repeat times="2" merged="true"><allgather name="tensor scatter and gather" group="tensor" size="2B * own_rows * hidden"/></repeat>
            </if>
            <else><allreduce name="tensor sum" group="tensor" size="2B * rows * hidden"/></else>
            <alltoall name="route tokens" group="expert" size="2B * routed * active_experts * own_rows * hidden / ep"/>
          </repeat>
        </sequence>
      </parallel>
    </repeat>
  </procedure>

  <procedure name="swap" args="step">
    <let name="other" value="stage + step"/>
    <if test="interleave gt 1 or (other ge 0 and other lt pp)">
      <parallel>
        <send name="hand over" to="(rank + step * stride) % procs" tag="1 + step" size="2B * rows * hidden / tp"/>
        <receive name="take over" from="(rank + step * stride) % procs" tag="1 - step"/>
      </parallel>
    </if>
  </procedure>

  <!-- A checkpoint has each weight once: in 16 bits, and the optimizer's three floats. -->
  <process needs="gpu" state="14B * (layers * (dense_weights + expert_weights) + (2.0 - tied) * vocab * hidden)"
           sample="tp * pp * min(dp, ep * ceil_div(max(3, div(16, tp)), ep))">
    <!-- As in Megatron: neighbouring ranks split a layer, and stages lie furthest apart. -->
    <let name="stride" value="tp * replicas"/>
    <let name="stage" value="div(rank, stride)"/>
    <let name="last" value="stage == pp - 1"/>
    <!-- Where the layers do not divide evenly, the last stage, which has the loss, gets one less. -->
    <let name="stage_layers" value="interleave * chunk_layers - (last and layers % (pp * interleave) gt 0)"/>
    <let name="stage_dense" value="stage_layers * dense_weights / tp + embedding * (pp == 1 ? 2 - tied : stage == 0 or last)"/>
    <let name="stage_sparse" value="stage_layers * expert_weights / tp"/>
    <let name="in_flight" value="min(microbatches, interleave == 1 ? pp - stage : pp + (pp - 1 - 2 * stage) / interleave)"/>
    <group name="tensor" where="tp gt 1" color="div(rank, tp)"/>
    <group name="data" where="dp gt 1" color="stage * tp + rank % tp"/>
    <group name="expert" where="ep gt 1" color="div(rank, tp * ep) * tp + rank % tp"/>
    <group name="twins" where="expert_rounds gt 0" color="stage * tp * ep + rank % (tp * ep)" about="Hold the same experts"/>

    <data name="weights, gradients and optimizer" size="fragmentation * (stage_dense * state_bytes(dp) + stage_sparse / ep * state_bytes(dp / ep))"/>
    <data name="activations" size="fragmentation * in_flight * stage_layers * kept_bytes"/>
    <data name="workspace" size="1GB + fragmentation * (gathered_bytes + work_bytes + last * 4B * rows * vocab / tp)"/>

    <repeat times="steps" merged="true">
      <!-- A chunk's first forward pass fills the pipeline, and its last backward pass drains it.
           Between them every stage takes a forward and a backward pass in turn. -->
      <if test="pp gt 1">
        <if test="stage gt 0"><receive name="fill" from="rank - stride" tag="1"/></if>
        <call procedure="passes" count="chunk_layers" fore="1" back="0"/>
        <if test="not last"><send name="hand over" to="rank + stride" tag="1" size="2B * rows * hidden / tp"/></if>
      </if>
      <call procedure="passes" count="max(0, microbatches * stage_layers - (pp gt 1) * chunk_layers)" fore="1" back="1"/>
      <repeat times="last * microbatches" merged="true">
        <compute name="logits" type="bf16" count="pace * head_flop"/>
        <compute name="loss" bytes="pace * (rows * vocab / tp * logit_traffic + embedding * weight_traffic)"/>
      </repeat>
      <if test="pp gt 1">
        <repeat times="microbatches * interleave - 1" merged="true">
          <parallel><call procedure="swap" step="1"/><call procedure="swap" step="-1"/></parallel>
        </repeat>
        <if test="not last"><receive name="drain" from="rank + stride" tag="1"/></if>
        <call procedure="passes" count="chunk_layers" fore="0" back="1"/>
        <if test="stage gt 0"><send name="hand over" to="rank - stride" tag="1" size="2B * rows * hidden / tp"/></if>
      </if>

      <if test="zero ge 2">
        <!-- No computing hides the embeddings' traffic, nor that of the first layer. -->
        <repeat times="microbatches" merged="true">
          <call procedure="scatter" dense="stage_dense - (stage_layers - 1) * dense_weights / tp" sparse="expert_weights / tp"/>
          <if test="zero == 3"><call procedure="gather" dense="stage_dense - (stage_layers - 1) * dense_weights / tp" sparse="expert_weights / tp"/></if>
        </repeat>
      </if>
      <else test="zero == 1 or replicas lt dp"><call procedure="scatter" dense="stage_dense" sparse="stage_sparse"/></else>
      <else>
        <allreduce name="sum gradients" group="data" size="2B * stage_dense"/>
        <allreduce name="sum experts" group="twins" size="2B * stage_sparse / ep"/>
      </else>
      <compute name="optimizer" bytes="optimizer_traffic * (zero ? (stage_dense + stage_sparse) / dp : stage_dense + stage_sparse / ep)"/>
      <if test="zero == 1 or zero == 2 or (zero == 0 and replicas lt dp)">
        <call procedure="gather" dense="stage_dense" sparse="stage_sparse"/>
      </if>
      <sleep name="between steps" time="step_time"/>
    </repeat>
  </process>
</algorithm>
