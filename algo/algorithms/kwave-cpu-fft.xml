<algorithm name="kwave-cpu-fft" about="What a length costs each FFT library for CPUs, for inclusion">
  <!-- The including solver declares fft_library and fft_efficiency. Costs are in radix-2 stages for each point. -->
  <param name="prime_stages" default="50" fit="1.5" about="Radix-2 stages that a large prime factor adds: two FFTs of 9 stages, padded 2.8-fold"/>
  <param name="odd_x_cost" default="1" fit="2" about="Scales what an odd nx adds, whose real field cannot be taken as half as many complex points"/>

  <!-- FFTW has kernels for factors up to 13. Its vector kernels want factors of 2, so an odd length takes 2.7 times as long. A
       larger factor leaves them altogether for a plain sum, until Rader's or Bluestein's method is faster, from about 60. -->
  <function name="fftw_smooth" args="n" value="log2(n) * (1 + 3.4 * odd_radix_cost * odd_share(n) ^ 3)"/>
  <function name="fftw_complex" args="n" value="fftw_smooth(n) + (largest_prime_factor(n) gt 13) * prime_stages * min(1, (largest_prime_factor(n) + 12) / 72)"/>
  <!-- Real transforms of odd length, and all cosine transforms, are scalar code, in which the plain sum lasts to about 140. -->
  <function name="fftw_scalar" args="n" value="odd_x_cost * (5.7 * log2(n) + prime_stages * max(0, min(largest_prime_factor(n), 140) - 8) / 30)"/>

  <!-- MKL is fast for factors up to 11, and the manual's times show no penalty for 13 either. -->
  <function name="mkl_complex" args="n" value="log2(n) * (1 + odd_radix_cost * odd_share(n)) + prime_stages * roughness(n, 13)"/>
  <function name="mkl_odd_real" args="n" value="mkl_complex(n) + odd_x_cost * prime_stages * roughness(n, 13)"/>

  <function name="complex_stages" args="n" value="fft_library eq fftw ? fftw_complex(n) : mkl_complex(n)"/>
  <function name="real_stages" args="n" value="n % 2 eq 0 ? complex_stages(n) : fft_library eq fftw ? fftw_scalar(n) : mkl_odd_real(n)"/>
  <!-- A real FFT takes 2.5 flop for each point and stage. -->
  <let name="stage_flop" value="2.5 / fft_efficiency"/>
</algorithm>
