blade.php
Fresh "é" & {{ a }} 5% 'b' \ @if <%
@extends('a', ['b' => 'c'])@props(['d' => 1]){{-- c --}}@section('e')<h1>Fresh tea</h1>@forelse($a as $b => $c){!! "f {$c->g} $b" !!}@break($b)@empty @{{ h }} @endforelse <x-card i="j {{ $k }}" :l="__('m')"><x-slot:n>@lang('o')</x-slot></x-card>@php $p = 'q'; @endphp @endsection
