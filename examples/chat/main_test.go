package main

func Example() {
	main()
	// Output:
	// sent      00000016a26474797065666a6f696e6564646e69636b63616461
	// sent      00000028a464747970656473616964646e69636b6361646164746578746568656c6c6f62746f656772616365
	// received  ada joined
	// received  ada said "hello" to grace
	// refused   /nick: does not match pattern /^[a-z][a-z0-9_]{1,15}$/
	// refused   /admin: unknown key
}
