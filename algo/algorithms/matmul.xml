<algorithm name="matmul" about="One matrix product on a GPU: m x k by k x n">
  <param name="m" default="4096" type="whole" min="1"/>
  <param name="n" default="4096" type="whole" min="1"/>
  <param name="k" default="4096" type="whole" min="1"/>
  <param name="precision" default="bf16" choices="bf16 half fp8 tf32 float"/>
  <include file="products.xml"/>
  <let name="operands" value="(precision == fp8 ? 1B : precision le half ? 2B : 4B) * product_items(m, n, k)"/>

  <process count="1" needs="gpu">
    <data name="matrices" size="operands"/>
    <compute name="launch" time="launch_time"/>
    <compute name="product" type="precision" count="product_flop(m, n, k)" bytes="operands"/>
  </process>
</algorithm>
