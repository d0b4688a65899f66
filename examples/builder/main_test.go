package main

func Example() {
	main()
	// Output:
	//  50% main.c
	// 100% f.c
	// app has 4 lines
	// lib failed: no file g.c (code 1)
	// App failed: build: invalid params: /target: does not match pattern /^[a-z]+$/
}
