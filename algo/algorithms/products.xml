<algorithm name="products" about="Matrix products on a GPU, whose speed depends on their shape">
  <param name="matmul_efficiency" default="0.86" min="0.3" max="0.95" fit="1.04" about="Share of the peak rate that a very large product reaches"/>
  <param name="launch_time" default="5us" about="What each kernel takes, however small"/>

  <!-- A product of m x k by k x n, as the flop that would take as long at the peak rate. The last
       wave of tiles leaves some multiprocessors idle, as if there were 300,000 more outputs, and
       each tile's start and end take as long as 150 steps of its sum. With few outputs, the sums
       are split among the multiprocessors, so less is lost. -->
  <function name="product_flop" args="m n k" value="2.0 * (1.0 * m * n + min(3e5, 3.0 * m * n)) * (k + 150) / matmul_efficiency"/>
  <function name="product_items" args="m n k" value="1.0 * m * k + 1.0 * k * n + 1.0 * m * n"/>
</algorithm>
