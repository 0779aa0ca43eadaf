<algorithm name="ring"><param name="size" default="64MiB"/><process><allreduce size="size" algorithm="ring"/></process></algorithm>
