// Command protoc stands in for protoc, so that regenerating needs only Go. It compiles
// one file of the current folder and runs protoc-gen-go and vtprotobuf on it.
//
//	go run ../../internal/protoc pi.proto
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: protoc FILE.proto")
	}
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{}}
	files, err := compiler.Compile(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	file := protodesc.ToFileDescriptorProto(files[0])
	if err := errors.Join(
		generate(file, "protoc-gen-go", "paths=source_relative"),
		generate(file, "protoc-gen-go-vtproto", "paths=source_relative,features=marshal+unmarshal+size"),
	); err != nil {
		log.Fatal(err)
	}
}

func generate(file *descriptorpb.FileDescriptorProto, plugin, parameter string) error {
	request, err := proto.Marshal(&pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{file.GetName()},
		Parameter:      &parameter,
		ProtoFile:      []*descriptorpb.FileDescriptorProto{file},
	})
	if err != nil {
		return err
	}
	command := exec.Command("go", "tool", plugin)
	command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", plugin, err)
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(output, &response); err != nil {
		return fmt.Errorf("%s: %w", plugin, err)
	}
	if response.Error != nil {
		return fmt.Errorf("%s: %s", plugin, response.GetError())
	}
	for _, each := range response.File {
		if err := os.WriteFile(each.GetName(), []byte(each.GetContent()), 0o644); err != nil {
			return err
		}
	}
	return nil
}
