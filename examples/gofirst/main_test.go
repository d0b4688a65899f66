package main

func Example() {
	main()
	// Output:
	// {"type":"submit","name":"backup","priority":"high","retries":null}
	//   submit backup at high priority
	// {"type":"submit","name":"backup","priority":"low","retries":9}
	//   refused: /retries: must be at most 5
	// {"type":"submit","name":"backup","priority":"low","retries":null,"notify":"nobody"}
	//   refused: /notify: is not a valid email
}
